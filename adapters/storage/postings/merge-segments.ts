import type { SegmentReader } from "./segment-reader.js";
import { type Segment, SegmentWriter } from "./segment-writer.js";

/** One segment with the postings of several, less those whose source is gone. */
export function mergeSegments(readers: readonly SegmentReader[], isLive: (source: number) => boolean): Segment {
  const writer = new SegmentWriter();
  let source = 0;
  let keeps = false;
  for (;;) {
    let hash = Number.POSITIVE_INFINITY;
    for (const reader of readers) if (reader.hash < hash) hash = reader.hash;
    if (hash === Number.POSITIVE_INFINITY) return writer.finish();
    writer.startTerm(hash);
    for (const reader of readers) {
      if (reader.hash !== hash) continue;
      while (reader.nextPosting()) {
        if (reader.source !== source) {
          source = reader.source;
          keeps = isLive(source);
        }
        if (keeps) writer.add(source, reader.id, reader.payload);
      }
    }
  }
}
