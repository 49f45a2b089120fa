import type { Append, IndexEntry, OwnerScope, Row, SessionInfo, SessionKey } from "../../../core/ports/store.js";
import type { Segment } from "../postings/segment-writer.js";

/** A write as the port takes it. */
export type Write =
  | ({ readonly type: "append" } & Append)
  | { readonly type: "reindex"; readonly key: SessionKey; readonly index: readonly IndexEntry[] }
  | Put
  | Remove;

/** A write that was accepted, with its postings packed. Journals hold these, so they are part of the stored format. */
export type Change =
  | ({ readonly type: "append"; readonly info: SessionInfo; readonly rows: readonly Row[] } & Packed)
  | ({ readonly type: "reindex"; readonly key: SessionKey } & Packed)
  | Put
  | Remove;

type Put = { readonly type: "put"; readonly key: SessionKey; readonly rows: readonly Row[] };
type Remove = { readonly type: "remove"; readonly scope: OwnerScope };
type Packed = { readonly segments: readonly Segment[] };

const overhead = { change: 300, row: 40 };

/** Roughly the bytes that a change takes in a journal. */
export function sizeOf(change: Change): number {
  let size = overhead.change;
  if ("rows" in change) for (const { body } of change.rows) size += overhead.row + body.length;
  if ("segments" in change) for (const { bytes } of change.segments) size += bytes.length;
  return size;
}
