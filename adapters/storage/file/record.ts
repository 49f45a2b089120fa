import type { Change } from "../sqlite/change.js";

/** JSON as `JSON.stringify` writes it holds no tab. */
const SEPARATOR = "\t";

/**
 * A change as the pieces of one line: itself as JSON, with its packed postings in base64, and then the body of each row.
 * Bodies are JSON already, so they are not escaped again.
 */
export function encodeChange(change: Change): string[] {
  const rows = "rows" in change ? change.rows : undefined;
  const segments = "segments" in change ? change.segments : undefined;
  const head = {
    ...change,
    rows: rows?.map(({ kind, id }) => ({ kind, id })),
    segments: segments?.map(({ bytes, ...segment }) => ({
      ...segment,
      bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"),
    })),
  };
  return [JSON.stringify(head), ...(rows ?? []).flatMap(({ body }) => [SEPARATOR, body])];
}

/** The changes among a journal's records, decoded one at a time. */
export function* decodeChanges(records: readonly Buffer[]): Iterable<Change> {
  for (const record of records) {
    const [head = "", ...bodies] = record.toString().split(SEPARATOR);
    const change = JSON.parse(head);
    for (const [at, body] of bodies.entries()) change.rows[at].body = body;
    for (const segment of change.segments ?? []) segment.bytes = Buffer.from(segment.bytes, "base64");
    if (!("snapshot" in change)) yield change;
  }
}

/**
 * The record that names a snapshot. A journal starts with that of the snapshot it continues. It gets that of the next
 * snapshot just before the two are swapped, so after a crash in between it is known to be spent, and not a stranger.
 */
export const markOf = (digest: string): string => JSON.stringify({ snapshot: digest });
