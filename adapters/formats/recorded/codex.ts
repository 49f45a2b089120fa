import { type Fields, isFields } from "../../../core/transcript/json.js";
import { asHarnessText, plainText } from "./harness-text.js";
import type { RecordedSession } from "./recording.js";
import { NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import type { Placed } from "./split-records.js";
import { labelOf, Transcript } from "./transcript.js";

export const isCodexLine = (line: Fields): boolean => line.type === "response_item" && isFields(line.payload);

const payloadOf = (line: Fields | undefined): Fields => (isFields(line?.payload) ? line.payload : {});

const isFromModel = ({ type, role }: Fields): boolean =>
  role === "assistant" || type === "reasoning" || (typeof type === "string" && type.endsWith("_call"));

/** A Codex CLI rollout. The history is its `response_item` lines; its events only repeat them. */
export function readCodex(records: readonly Placed[], skips: SkipLog): RecordedSession[] {
  const lines = records.map(({ value }) => value);
  const typed = new Set(lines.map(payloadOf).flatMap((event) => (event.type === "user_message" ? event.message : [])));
  const transcript = new Transcript("openai-responses", skips);
  let model: unknown;
  let total: string | undefined;
  /** Where the reply starts whose usage has not come yet. */
  let replyStart: number | undefined;

  for (const { value: line, place } of records) {
    const payload = payloadOf(line);
    if (isCodexLine(line)) addItem(payload, place, line.timestamp);
    else if (line.type === "compacted") transcript.compacted(payload.message, place);
    else if (line.type !== "session_meta") skips.add(NOT_CONVERSATION, place);
    if (line.type === "turn_context") model = payload.model;
    if (payload.type === "token_count" && isFields(payload.info)) measure(payload.info);
  }

  function addItem(item: Fields, place: string, time: unknown): void {
    const text = item.role === "user" ? plainText(item.content) : "";
    const isInjected = /^<\w+>/.test(text) && typed.size > 0 && !typed.has(text);
    const previous = transcript.messages.at(-1);
    if (!transcript.add(isInjected ? { ...item, content: asHarnessText(item.content) } : item, place, time)) return;
    if (isFromModel(item) && !(previous && isFromModel(previous) && replyStart !== undefined))
      replyStart = transcript.messages.length - 1;
  }

  /** An event that repeats the one before it has the same running total. */
  function measure({ last_token_usage: usage, total_token_usage: sum }: Fields): void {
    const earlier = total;
    total = isFields(sum) ? labelOf(sum.input_tokens) : undefined;
    if (replyStart === undefined || (total !== undefined && total === earlier)) return;
    transcript.measure(replyStart, usage, model);
    replyStart = undefined;
  }

  const { id } = payloadOf(lines.find((line) => line.type === "session_meta"));
  return [transcript.finish({ id, platform: "codex" })];
}
