import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { plainText } from "./harness-text.js";
import type { RecordedSession } from "./recording.js";
import { ABANDONED, NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import type { Placed } from "./split-records.js";
import { labelOf, Transcript } from "./transcript.js";

const JSON_CONTENT = "\0json:";
/** The most messages that a compaction is taken to have copied, at either end. */
const MOST_COPIES = 500;

export const isHermesSession = (session: Fields): boolean => "started_at" in session && Array.isArray(session.messages);

interface Row extends Placed {
  readonly message: Fields;
  /** The same for a message and its copies. */
  readonly wording: string;
}

/** One session of Hermes Agent, from its row and its messages' rows. Its database and its export spell them alike. */
export function readHermesSession(session: Fields, records: readonly Placed[], skips: SkipLog): RecordedSession {
  const transcript = new Transcript("openai", skips);
  const rows = records.flatMap(({ value, place }): Row | [] => {
    const message = messageOf(value);
    if (isOff(value.active) && !value.compacted) skips.add(ABANDONED, place);
    else if (value.role === "session_meta") skips.add(NOT_CONVERSATION, place);
    else if (transcript.accepts(message, place)) return { value, place, message, wording: wordingOf(message) };
    return [];
  });

  if (typeof session.system_prompt === "string" && session.system_prompt !== "" && rows.length > 0) {
    transcript.push({ role: "system", content: session.system_prompt }, session.started_at);
  }
  const copies = copiesAmong(rows);
  const hasOriginals = isOff(rows[0]?.value.active);
  for (const row of rows) {
    if (copies.has(row)) skips.add("copies that compaction made of archived messages", row.place);
    else if (hasOriginals && isSummary(row)) transcript.compacted(plainText(row.message.content), row.place);
    else transcript.push(row.message, row.value.timestamp);
  }
  const { id, title, source: platform, parent_session_id: parent } = session;
  return transcript.finish({ id, title, platform, parent });
}

const isOff = (flag: unknown): boolean => flag === 0 || flag === false;

const isSummary = ({ value, message }: Row): boolean =>
  Boolean(value._compressed_summary) || /^\[CONTEXT (?:COMPACTION|SUMMARY)/.test(plainText(message.content));

/** The row without its bookkeeping, which changes when it is archived. */
function messageOf(row: Fields): Fields {
  const { role, content, tool_calls: calls } = row;
  const isEncoded = typeof content === "string" && content.startsWith(JSON_CONTENT);
  const decoded = isEncoded ? (parseJson(content.slice(JSON_CONTENT.length)) ?? content) : content;
  const extras = {
    tool_calls: typeof calls === "string" ? (parseJson(calls) ?? calls) : calls,
    tool_call_id: role === "tool" ? (row.tool_call_id ?? "") : undefined,
    name: role === "tool" ? row.tool_name : undefined,
    reasoning_content: row.reasoning_content ?? row.reasoning,
  };
  return {
    role,
    content: isFields(decoded) ? (Array.isArray(decoded.content) ? decoded.content : [decoded]) : (decoded ?? null),
    ...Object.fromEntries(Object.entries(extras).filter(([, value]) => value !== null && value !== undefined)),
  };
}

/** Compaction may shorten the results that it copies, so they go by their call's id. */
const wordingOf = ({ role, content, tool_calls, tool_call_id }: Fields): string =>
  JSON.stringify([role, tool_call_id || content, tool_calls]);

/** Compaction archives every row, then writes the first few again, a summary, and the last few again. */
function copiesAmong(rows: readonly Row[]): Set<Row> {
  const copies = new Set<Row>();
  const originals: Row[] = [];
  const archived = new Set<string>();
  for (const [index, row] of rows.entries()) {
    if (!isSummary(row)) {
      const marks = marksOf(row);
      if (marks.some((mark) => archived.has(mark))) copies.add(row);
      if (!copies.has(row)) originals.push(row);
      if (isOff(row.value.active)) for (const mark of marks) archived.add(mark);
    } else if (archived.size > 0) {
      // Copies that were given new times are known by their place around the summary.
      const head = overlap(originals, originals.slice(0, Math.min(MOST_COPIES, originals.length >> 1)));
      for (const copy of originals.splice(originals.length - head)) copies.add(copy);
      const after = rows.slice(index + 1, index + 1 + MOST_COPIES);
      for (const copy of after.slice(0, overlap(originals, after))) copies.add(copy);
    }
  }
  return copies;
}

const marksOf = ({ value, wording }: Row): string[] => [
  ...(labelOf(value.message_uid) ? [`uid ${labelOf(value.message_uid)}`] : []),
  `${labelOf(value.timestamp) ?? labelOf(value.id)} ${wording}`,
];

/** The most rows with which `earlier` ends and `later` starts. */
function overlap(earlier: readonly Row[], later: readonly Row[]): number {
  for (let count = Math.min(earlier.length, later.length); count > 0; count--) {
    if (earlier.slice(-count).every((row, index) => row.wording === later[index]?.wording)) return count;
  }
  return 0;
}
