import { type Fields, isFields } from "../../../core/transcript/json.js";
import { asHarnessText } from "./harness-text.js";
import { inPiSpelling } from "./pi-spelling.js";
import type { RecordedSession } from "./recording.js";
import { ABANDONED, NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import type { Placed } from "./split-records.js";
import { Transcript } from "./transcript.js";

export const isPiEntry = (entry: Fields): boolean => entry.type === "message" && isFields(entry.message);

/** A session of pi or of OpenClaw, which is built on it. Of a tree, the branch that was written last. */
export function readPi(records: readonly Placed[], skips: SkipLog): RecordedSession[] {
  const entries = records.map(({ value }) => value);
  const abandoned = abandonedEntries(entries);
  const transcript = new Transcript("pi", skips);

  for (const { value: entry, place } of records) {
    const message = messageIn(entry);
    if (entry.type === "session") continue;
    if (abandoned.has(entry)) skips.add(message ? ABANDONED : NOT_CONVERSATION, place);
    else if (entry.type === "compaction") transcript.compacted(entry.summary, place);
    else if (!message) skips.add(NOT_CONVERSATION, place);
    else add(message, place, entry.timestamp ?? message.timestamp);
  }

  function add(message: Fields, place: string, time: unknown): void {
    const before = transcript.messages.length;
    for (const spelt of inPiSpelling(message)) transcript.add(spelt, place, time);
    if (transcript.messages.length > before) transcript.measure(before, message.usage, message.model);
  }

  const id = entries.find((entry) => entry.type === "session")?.id;
  const title = entries.findLast((entry) => entry.type === "session_info")?.name;
  return [transcript.finish({ id, title, platform: "pi" })];
}

/** Extensions' messages and summaries of abandoned branches reach the model in the user's name. */
function messageIn(entry: Fields): Fields | undefined {
  if (entry.type === "message" && isFields(entry.message)) return entry.message;
  if (entry.type === "custom_message") return { role: "user", content: asHarnessText(entry.content) };
  return entry.type === "branch_summary" ? { role: "user", content: asHarnessText(entry.summary) } : undefined;
}

/** The entries that are not ancestors of the last one. Old files have no ids, and so none. */
function abandonedEntries(entries: readonly Fields[]): Set<Fields> {
  const linked = entries.filter((entry) => entry.type !== "session" && entry.id !== undefined && "parentId" in entry);
  const ids = new Set(linked.map((entry) => entry.id));
  const abandoned = new Set<Fields>();
  let wanted: unknown;
  for (const entry of linked.toReversed()) {
    // Where a parent is missing, as after a damaged line, the entry before it in the file stands in.
    const isAncestor = wanted !== null && (entry.id === wanted || !ids.has(wanted));
    if (isAncestor) wanted = entry.parentId;
    else abandoned.add(entry);
  }
  return abandoned;
}
