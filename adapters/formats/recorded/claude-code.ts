import * as O from "fp-ts/Option";
import { readUsage } from "../../../core/fill/usage.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { spokenText } from "../../../core/transcript/request.js";
import { blocksOf, textBlock } from "../content.js";
import { asHarnessText, plainText } from "./harness-text.js";
import type { RecordedSession } from "./recording.js";
import { ABANDONED, NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import type { Placed } from "./split-records.js";
import { labelOf, Transcript } from "./transcript.js";

export const isClaudeCodeLine = (line: Fields): boolean =>
  (line.type === "user" || line.type === "assistant") && isFields(line.message);

/** Read in file order: parallel calls fork the `parentUuid` chain and compactions break it, so walking it loses lines. */
export function readClaudeCode(records: readonly Placed[], skips: SkipLog): RecordedSession[] {
  const lines = records.map(({ value }) => value);
  const spoken = lines.filter(isClaudeCodeLine);
  const main = spoken.filter((line) => line.isSidechain !== true);
  const isSubagent = main.length === 0;
  const last = (isSubagent ? spoken : main).at(-1) ?? {};
  const abandoned = abandonedLines(lines, last);
  const transcript = new Transcript("anthropic", skips);
  const seen = new Set<unknown>();
  let reply: { id: unknown; size: number | undefined; index: number; content: Fields[] } | undefined;

  for (const { value: line, place } of records) {
    const message = messageIn(line);
    if (!message) skips.add(isFields(line.message) ? "messages of an unknown type" : NOT_CONVERSATION, place);
    else if (line.isSidechain === true && !isSubagent) skips.add("sub-agents' messages", place);
    else if (line.uuid !== undefined && seen.has(line.uuid)) skips.add("lines that repeat earlier ones", place);
    else if (abandoned.has(line.uuid)) skips.add(ABANDONED, place);
    else if (message.model === "<synthetic>") skips.add("replies that no model wrote", place);
    else if (line.type === "assistant") addToReply(message, place, line);
    else if (line.isCompactSummary && transcript.messages.length > 0)
      transcript.compacted(plainText(message.content), place);
    else {
      const content = line.isMeta ? asHarnessText(message.content) : message.content;
      transcript.add({ role: "user", content }, place, line.timestamp);
      if (isPrompt(line)) reply = undefined;
    }
    seen.add(line.uuid);
  }

  /** One reply is written as a line for each block, and results may come between them. */
  function addToReply(message: Fields, place: string, line: Fields): void {
    if (!transcript.accepts({ role: "assistant", content: message.content }, place)) return;
    // Tools that publish transcripts overwrite ids with one word, so the prompt's size has to agree too.
    const [id, size] = [message.id ?? place, O.toUndefined(readUsage(message.usage))?.prompt];
    if (!reply || reply.id !== id || (size && reply.size && size !== reply.size)) {
      reply = { id, size, index: transcript.messages.length, content: [] };
      transcript.push({ role: "assistant", content: reply.content }, line.timestamp);
    }
    const blocks = typeof message.content === "string" ? [textBlock(message.content)] : blocksOf(message.content);
    for (const block of blocks) reply.content.push(block);
    transcript.measure(reply.index, message.usage, message.model);
  }

  const sessionId = labelOf(last.sessionId ?? last.session_id);
  const agentId = labelOf(last.agentId) ?? labelOf(spoken[0]?.uuid) ?? "agent";
  const ids = isSubagent && sessionId ? { id: `${sessionId}/${agentId}`, parent: sessionId } : { id: sessionId };
  return [transcript.finish({ ...ids, title: titleOf(lines, seen), platform: "claude-code" })];
}

/** What a person types while the agent is busy is written as an attachment. */
function messageIn(line: Fields): Fields | undefined {
  const { message, attachment } = line;
  if (isClaudeCodeLine(line) && isFields(message)) return message;
  return isFields(attachment) && attachment.type === "queued_command" ? { content: attachment.prompt } : undefined;
}

function isPrompt({ type, isMeta, isSidechain, message }: Fields): boolean {
  if (type !== "user" || isMeta || isSidechain || !isFields(message)) return false;
  const hasResults = blocksOf(message.content).some((block) => block.type === "tool_result");
  return !hasResults && spokenText(plainText(message.content)) !== "";
}

/** Two prompts under one parent are a rewind. The one that the session did not go on from is lost, with all below it. */
function abandonedLines(lines: readonly Fields[], last: Fields): Set<unknown> {
  const linked = lines.filter((line) => typeof line.uuid === "string");
  const parents = new Map(linked.map((line) => [line.uuid, line.parentUuid ?? line.logicalParentUuid]));
  const current = new Set<unknown>();
  for (let uuid = last.uuid; uuid && !current.has(uuid); uuid = parents.get(uuid)) current.add(uuid);

  const prompts = new Set(linked.filter((line) => line.parentUuid && isPrompt(line)));
  const chosen = new Map<unknown, unknown>();
  for (const { uuid, parentUuid } of prompts) if (!current.has(chosen.get(parentUuid))) chosen.set(parentUuid, uuid);

  const abandoned = new Set<unknown>();
  for (const line of linked) {
    const isReplaced = prompts.has(line) && chosen.get(line.parentUuid) !== line.uuid;
    if (isReplaced || abandoned.has(parents.get(line.uuid))) abandoned.add(line.uuid);
  }
  return abandoned;
}

/** A `summary` record is a title, and often that of another session. */
const titleOf = (lines: readonly Fields[], uuids: ReadonlySet<unknown>): unknown =>
  lines.findLast((line) => line.type === "custom-title")?.customTitle ??
  lines.findLast((line) => line.type === "ai-title")?.aiTitle ??
  lines.findLast((line) => line.type === "summary" && uuids.has(line.leafUuid))?.summary;
