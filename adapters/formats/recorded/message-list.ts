import type { FormatName } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { blocksOf } from "../content.js";
import type { RecordedSession } from "./recording.js";
import { NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import { type Placed, unreadable } from "./split-records.js";
import { faultIn, Transcript } from "./transcript.js";

/** The types of item and block, and the roles, that only one format has. Messages with none are OpenAI chat. */
const SIGNS: readonly (readonly [FormatName, ReadonlySet<unknown>])[] = [
  ["pi", new Set(["toolCall", "toolResult", "bashExecution"])],
  ["openai-responses", new Set(["function_call", "function_call_output", "input_text", "output_text"])],
  ["ai-sdk", new Set(["tool-call", "tool-result"])],
  ["anthropic", new Set(["tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document"])],
];

const isItem = ({ type }: Fields): boolean =>
  typeof type === "string" && (type === "reasoning" || type.endsWith("_call") || type.endsWith("_output"));

export const isMessage = (value: unknown): boolean => isFields(value) && ("role" in value || isItem(value));

function formatOf(messages: readonly Fields[]): FormatName {
  if (messages.some((message) => Array.isArray(message.tool_calls) || "tool_call_id" in message)) return "openai";
  const words = messages.flatMap(({ role, type, content }) => [role, type, ...blocksOf(content).map((b) => b.type)]);
  return SIGNS.find(([, signs]) => words.some((word) => signs.has(word)))?.[0] ?? "openai";
}

/** "[2].role" in a document, and "line 3, role" in JSON Lines. */
const within = (place: string, path: string): string =>
  place + (place.endsWith("]") ? path : path.replace(/^\./, ", "));

/**
 * Plain messages, and the object that holds them if there is one: a request body or a trajectory.
 * These are written by people and their programs, so a faulty message is an error, not something to skip.
 */
export function readMessageList(records: readonly Placed<unknown>[], holder: Fields, skips: SkipLog): RecordedSession {
  const format = formatOf(records.map(({ value }) => value).filter(isFields));
  const transcript = new Transcript(format, skips);
  const system = holder.system ?? holder.instructions;
  if (system && !faultIn({ role: "system", content: system }, format)) {
    transcript.push({ role: "system", content: system }, undefined);
  }

  for (const { value, place } of records) {
    if (!isFields(value)) throw unreadable(`${place}: expected a message, got ${showValue(value)}.`);
    // mini-swe-agent ends with its result, under a role of its own.
    if (value.role === "exit" || !(isMessage(value) || "content" in value)) {
      skips.add(NOT_CONVERSATION, place);
      continue;
    }
    // It also keeps the provider's whole response, which repeats the message.
    const { extra, ...bare } = value;
    const notes = "trajectory_format" in holder && isFields(extra) ? extra : undefined;
    const message = notes ? bare : value;
    const fault = faultIn(message, format);
    if (fault) throw unreadable(`${within(place, fault.path)}: ${fault.reason}.`);
    transcript.push(message, (notes ?? value).timestamp);
    const response = isFields(notes?.response) ? notes.response : value;
    transcript.measure(transcript.messages.length - 1, response.usage, response.model);
  }
  return transcript.finish({ id: holder.session_id ?? holder.instance_id, title: holder.title });
}
