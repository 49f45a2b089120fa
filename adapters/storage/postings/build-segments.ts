import type { IndexEntry } from "../../../core/ports/store.js";
import { sumOf } from "../../../core/sum-of.js";
import { type Segment, SegmentWriter } from "./segment-writer.js";
import { termHash } from "./term-hash.js";

/** A large append is cut into segments of this many entries, which bounds the length of a list. */
const segmentEntries = 4096;

export function buildSegments(source: number, entries: readonly IndexEntry[]): Segment[] {
  const starts = Array.from({ length: Math.ceil(entries.length / segmentEntries) }, (_, at) => at * segmentEntries);
  return starts.map((start) => buildSegment(source, entries.slice(start, start + segmentEntries)));
}

/**
 * Turns entries inside out, from terms by message to messages by term, with a counting sort. This is much of the
 * store's work in an import, and a Map of arrays would take several times as long.
 */
function buildSegment(source: number, entries: readonly IndexEntry[]): Segment {
  const count = sumOf(entries, ({ terms }) => terms.length);
  const vocabulary = new Vocabulary(count);
  const termAt = new Int32Array(count);
  // For each term: the length of its list, then where its list starts, and at last where it ends.
  const places = new Int32Array(count + 1);
  let posting = 0;
  for (const { terms } of entries) {
    for (const text of terms) {
      const term = vocabulary.numberOf(termHash(text));
      termAt[posting++] = term;
      (places[term] as number)++;
    }
  }

  const hashes = vocabulary.sorted();
  const order = Array.from(hashes, (hash) => vocabulary.numberOf(hash));
  let start = 0;
  for (const term of order) {
    const length = places[term] as number;
    places[term] = start;
    start += length;
  }

  const pairs = new Int32Array(2 * count);
  posting = 0;
  for (const [entry, { payloads }] of entries.entries()) {
    for (const payload of payloads) {
      const place = (places[termAt[posting++] as number] as number)++;
      pairs[2 * place] = entry;
      pairs[2 * place + 1] = payload;
    }
  }

  const ids = entries.map(({ id }) => id);
  const writer = new SegmentWriter();
  for (let rank = 0, place = 0; rank < order.length; rank++) {
    writer.startTerm(hashes[rank] as number);
    for (const end = places[order[rank] as number] as number; place < end; place++) {
      writer.add(source, ids[pairs[2 * place] as number] as number, pairs[2 * place + 1] as number);
    }
  }
  return writer.finish();
}

/** Numbers distinct hashes from 1, in an open-addressed table. */
class Vocabulary {
  private readonly slots: Int32Array;
  private readonly hashes: Float64Array;
  private size = 0;

  constructor(capacity: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(capacity * 1.25 + 1)));
    this.hashes = new Float64Array(capacity + 1);
  }

  numberOf(hash: number): number {
    const mask = this.slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const term = this.slots[slot] as number;
      if (term === 0) {
        this.slots[slot] = ++this.size;
        this.hashes[this.size] = hash;
        return this.size;
      }
      if (this.hashes[term] === hash) return term;
    }
  }

  sorted(): Float64Array {
    return this.hashes.slice(1, this.size + 1).sort();
  }
}
