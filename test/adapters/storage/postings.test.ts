import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildSegments } from "../../../adapters/storage/postings/build-segments.js";
import { mergeSegments } from "../../../adapters/storage/postings/merge-segments.js";
import { SegmentReader } from "../../../adapters/storage/postings/segment-reader.js";
import { termHash } from "../../../adapters/storage/postings/term-hash.js";

const entry = fc
  .tuple(fc.integer(), fc.dictionary(fc.string({ minLength: 1, maxLength: 2 }), fc.nat(2 ** 24 - 1)))
  .map(([id, found]) => ({ id, terms: Object.keys(found), payloads: Object.values(found) }));

test("merged segments hold exactly the postings of the sources that are left", () => {
  const appends = fc.array(fc.record({ source: fc.integer({ min: 1, max: 300 }), entries: fc.array(entry) }));
  fc.assert(
    fc.property(appends, (appends) => {
      const isLive = (source) => source % 3 > 0;
      const built = appends.flatMap(({ source, entries }) => buildSegments(source, entries));
      const readers = built.map(({ bytes }) => new SegmentReader(bytes.length > 0 ? [bytes] : []));
      const { bytes, ends } = mergeSegments(readers, isLive);
      const reader = new SegmentReader(ends.map(([, end], at) => bytes.subarray(ends[at - 1]?.[1], end)));
      const found = [];
      while (Number.isFinite(reader.hash)) {
        if (reader.nextPosting()) found.push([reader.hash, reader.source, reader.id, reader.payload]);
      }
      const expected = appends
        .filter(({ source }) => isLive(source))
        .flatMap(({ source, entries }) =>
          entries.flatMap(({ id, terms, payloads }) =>
            terms.map((term, at) => [termHash(term), source, id, payloads[at]]),
          ),
        );
      expect(found).toEqual(expected.sort((a, b) => a[0] - b[0]));
    }),
  );
});

test("200,000 similar terms get distinct hashes", () => {
  const hashes = new Set();
  for (let at = 0; at < 100_000; at++) {
    hashes.add(termHash(`id${at}`)).add(termHash(String.fromCharCode(0x4e00 + (at % 500), 0x4e00 + at / 500)));
  }
  expect(hashes.size).toBe(200_000);
});

test("the hash is the one that stored indexes were written with", () => {
  expect(["port", "数据"].map(termHash)).toMatchInlineSnapshot(`
    [
      44595886901166,
      85852745959823,
    ]
  `);
});
