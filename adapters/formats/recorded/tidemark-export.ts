import * as E from "fp-ts/Either";
import * as t from "io-ts";
import { showValue } from "../../../core/problem.js";
import type { Fields } from "../../../core/transcript/json.js";
import { type Ranges, toIds, toRanges } from "../../../core/transcript/ranges.js";
import { fromStored, toStored } from "../stored-value.js";
import type { ArchivedMessage, ArchivedSession, RecordedLabels, RecordedSession } from "./recording.js";
import { NOT_CONVERSATION, type SkipLog } from "./skip-log.js";
import { type Placed, unreadable } from "./split-records.js";
import { faultIn, labelOf, labelsOf } from "./transcript.js";

// tidemark's own export: a line for the session, then a line for each of its messages. Add fields; never change one.

const VERSION = 1;

export const isExportHeader = (line: Fields): boolean => line.type === "tidemark.session";

export const sessionLine = (session: RecordedLabels & Omit<ArchivedSession, "rows">): string =>
  JSON.stringify({ type: "tidemark.session", version: VERSION, ...session });

export function messageLine(id: number, { data, at, ...rest }: ArchivedMessage): string {
  const message = E.getOrElseW(() => null)(toStored(data));
  return JSON.stringify({ type: "tidemark.message", id, at: new Date(at).toISOString(), ...rest, message });
}

const branchCodec = t.type({
  preamble: t.array(t.Int),
  path: t.array(t.tuple([t.Int, t.Int])),
  pins: t.array(t.Int),
});

export function readExport(records: readonly Placed[], skips: SkipLog): RecordedSession[] {
  const sessions: { header: Placed; rows: ArchivedMessage[] }[] = [];
  for (const record of records) {
    const rows = sessions.at(-1)?.rows;
    if (isExportHeader(record.value)) sessions.push({ header: checkVersion(record), rows: [] });
    else if (record.value.type === "tidemark.message" && rows) rows.push(readRow(record, rows.length + 1));
    else skips.add(NOT_CONVERSATION, record.place);
  }
  return sessions.map(({ header, rows }) => sessionOf(header, rows));
}

function checkVersion(header: Placed): Placed {
  if (header.value.version === VERSION) return header;
  const version = showValue(header.value.version);
  throw unreadable(`${header.place}: this export has version ${version}, and only version ${VERSION} is known here.`);
}

function readRow({ value, place }: Placed, id: number): ArchivedMessage {
  const { format, parent, source, message } = value;
  const at = typeof value.at === "string" ? Date.parse(value.at) : Number.NaN;
  if (value.id !== id) throw unreadable(`${place}: expected message ${id}, got ${showValue(value.id)}.`);
  if (typeof format !== "string" || Number.isNaN(at) || !t.Int.is(parent) || parent < -1 || parent >= id) {
    throw unreadable(`${place}: a message needs a "format", a time in "at" and an earlier "parent".`);
  }
  const data = E.tryCatch(() => fromStored(message), E.toError);
  if (E.isLeft(data)) throw unreadable(`${place}, message: ${data.left.message}.`);
  const fault = faultIn(data.right, format);
  if (fault) throw unreadable(`${place}, message${fault.path}: ${fault.reason}.`);
  return { format, at, source: labelOf(source), parent, print: labelOf(value.print), data: data.right };
}

function sessionOf({ value, place }: Placed, rows: readonly ArchivedMessage[]): RecordedSession {
  const header: Fields = value;
  if (!branchCodec.is(value)) throw unreadable(`${place}: "preamble", "path" and "pins" must list message numbers.`);
  // A file that was cut off names messages that it does not hold.
  const exists = (id: number) => id >= 1 && id <= rows.length;
  const held: Ranges = value.path.flatMap(([first, last]) =>
    exists(first) && first <= last ? [[first, Math.min(last, rows.length)] as const] : [],
  );
  const [preamble, path] = [value.preamble.filter(exists), [...new Set(toIds(held))]];
  const branch = [...preamble, ...path].flatMap((id) => rows[id - 1] ?? []);
  return {
    ...labelsOf(header),
    format: branch.at(-1)?.format ?? "openai",
    messages: branch.map((row) => row.data),
    timestamps: branch.map((row) => row.at),
    requests: [],
    compactions: [],
    archived: { owner: labelOf(header.owner), rows, preamble, path: toRanges(path), pins: value.pins.filter(exists) },
  };
}
