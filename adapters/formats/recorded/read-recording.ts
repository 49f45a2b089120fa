import * as E from "fp-ts/Either";
import { type Problem, problem, showValue } from "../../../core/problem.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";
import { isClaudeCodeLine, readClaudeCode } from "./claude-code.js";
import { isCodexLine, readCodex } from "./codex.js";
import { isHermesSession, readHermesSession } from "./hermes.js";
import { isMessage, readMessageList } from "./message-list.js";
import { isPiEntry, readPi } from "./pi.js";
import type { RecordedSession, Recording } from "./recording.js";
import { NOT_CONVERSATION, SkipLog } from "./skip-log.js";
import { objectsOf, type Placed, splitRecords } from "./split-records.js";
import { isExportHeader, readExport } from "./tidemark-export.js";

/** Files with a record for each event. One record that `is` of a kind makes the file that kind. */
const LOGS = [
  { kind: "tidemark export", is: isExportHeader, read: readExport },
  { kind: "Codex session", is: isCodexLine, read: readCodex },
  { kind: "pi or OpenClaw session", is: isPiEntry, read: readPi },
  { kind: "Claude Code session", is: isClaudeCodeLine, read: readClaudeCode },
];

/** Where objects keep their messages: most, the Responses API, and tau-bench. */
const LIST_KEYS = ["messages", "input", "traj"];

/**
 * Reads the text of a file of recorded conversations, whose kind is told by its content.
 * The problem is `NO_CONVERSATION` for sound JSON of some other kind, and otherwise `UNREADABLE_FILE`.
 */
export function readRecording(text: string): E.Either<Problem, Recording> {
  const skips = new SkipLog();
  try {
    const top = splitRecords(text, skips);
    const [only] = top;
    const records = top.length === 1 && Array.isArray(only?.value) ? itemsOf(only.value, only.place) : top;
    const { kind, sessions } = readRecords(records, skips);
    const spoken = sessions.filter(({ messages }) => messages.length > 0);
    if (spoken.length > 0) return E.right({ kind, sessions: spoken, skipped: skips.all });
    const fault = skips.all.find(({ reason }) => reason !== NOT_CONVERSATION);
    if (fault) return E.left(problem("UNREADABLE_FILE", `No message is left after ${fault.reason} (${fault.first}).`));
    return E.left(problem("NO_CONVERSATION", whatIsThere(records[0]?.value)));
  } catch (error) {
    if (error instanceof TidemarkError) return E.left(problem(error.code, error.message));
    throw error;
  }
}

const itemsOf = (list: readonly unknown[], place: string): Placed<unknown>[] =>
  list.map((value, index) => ({ value, place: `${place}[${index}]` }));

function readRecords(records: readonly Placed<unknown>[], skips: SkipLog): Omit<Recording, "skipped"> {
  const objects = objectsOf(records);
  const log = LOGS.find(({ is }) => objects.some(({ value }) => is(value)));
  if (log) {
    for (const { value, place } of records) if (!isFields(value)) skips.add(NOT_CONVERSATION, place);
    return { kind: log.kind, sessions: log.read(objects, skips) };
  }
  if (objects.some(({ value }) => isMessage(value))) {
    return { kind: "message list", sessions: [readMessageList(records, {}, skips)] };
  }
  const isHermes = objects.some(({ value }) => isHermesSession(value));
  return {
    kind: isHermes ? "Hermes export" : "message list",
    sessions: records.flatMap((record) => readHolder(record, skips)),
  };
}

/** A record that is a whole conversation. */
function readHolder({ value, place }: Placed<unknown>, skips: SkipLog): RecordedSession | [] {
  const holder: Fields = isFields(value) ? value : {};
  const key = LIST_KEYS.find((name) => Array.isArray(holder[name]));
  const list = key ? holder[key] : value;
  if (!Array.isArray(list) || !list.some(isMessage)) {
    skips.add(NOT_CONVERSATION, place);
    return [];
  }
  const items = itemsOf(list, [place, key].filter(Boolean).join(", "));
  return isHermesSession(holder)
    ? readHermesSession(holder, objectsOf(items), skips)
    : readMessageList(items, holder, skips);
}

function whatIsThere(first: unknown): string {
  const keys = isFields(first) ? Object.keys(first).slice(0, 6).map(showValue).join(", ") : "";
  const found =
    first === undefined ? "" : ` Its first record ${keys ? `has the keys ${keys}` : `is ${showValue(first)}`}.`;
  return (
    `It holds no messages.${found} Expected messages with a "role", an object with "messages", ` +
    "or a session of Claude Code, Codex, pi, OpenClaw or Hermes."
  );
}
