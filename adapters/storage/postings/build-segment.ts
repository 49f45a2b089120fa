import type { IndexEntry } from "../../../core/ports/store.js";
import { type Segment, SegmentWriter } from "./segment-writer.js";
import { termHash } from "./term-hash.js";

/** Turns entries inside out: from terms by message to messages by term. */
export function buildSegment(source: number, entries: readonly IndexEntry[]): Segment {
  const count = entries.reduce((sum, { terms }) => sum + terms.length, 0);
  // An open-addressed table holds each hash's first posting, and `next` links it to the others. Postings count from 1.
  // A Map of arrays would do the same in several times the time, and this is most of the store's work in an import.
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(count * 1.25 + 1)));
  const hashes = new Float64Array(count + 1);
  const next = new Int32Array(count + 1);
  const ids = new Float64Array(count + 1);
  const payloads = new Int32Array(count + 1);
  const slotOf = (hash: number): number => {
    let slot = hash & (heads.length - 1);
    while (heads[slot] !== 0 && hashes[heads[slot] as number] !== hash) slot = (slot + 1) & (heads.length - 1);
    return slot;
  };

  const distinct: number[] = [];
  let posting = 1;
  for (const entry of entries.toReversed()) {
    for (let at = 0; at < entry.terms.length; at++, posting++) {
      const hash = termHash(entry.terms[at] as string);
      const slot = slotOf(hash);
      if (heads[slot] === 0) distinct.push(hash);
      hashes[posting] = hash;
      ids[posting] = entry.id;
      payloads[posting] = entry.payloads[at] as number;
      next[posting] = heads[slot] as number;
      heads[slot] = posting;
    }
  }

  const writer = new SegmentWriter();
  for (const hash of new Float64Array(distinct).sort()) {
    for (let at = heads[slotOf(hash)] as number; at !== 0; at = next[at] as number) {
      writer.add(hash, source, ids[at] as number, payloads[at] as number);
    }
  }
  return writer.finish();
}
