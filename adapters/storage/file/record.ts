import type { Change } from "../sqlite/change.js";

/** A change as one line of JSON, with its packed postings in base64. */
export function encodeChange(change: Change): string {
  if (!("segments" in change)) return JSON.stringify(change);
  const segments = change.segments.map(({ bytes, ...segment }) => ({
    ...segment,
    bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"),
  }));
  return JSON.stringify({ ...change, segments });
}

/** The changes among a journal's records, decoded one at a time. */
export function* decodeChanges(records: readonly Buffer[]): Iterable<Change> {
  for (const record of records) {
    const change = JSON.parse(record.toString());
    for (const segment of change.segments ?? []) segment.bytes = Buffer.from(segment.bytes, "base64");
    if (!("snapshot" in change)) yield change;
  }
}

/**
 * The record that names a snapshot. A journal starts with that of the snapshot it continues. It gets that of the next
 * snapshot just before the two are swapped, so after a crash in between it is known to be spent, and not a stranger.
 */
export const markOf = (digest: string): string => JSON.stringify({ snapshot: digest });
