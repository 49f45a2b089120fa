import fc from "fast-check";
import * as O from "fp-ts/Option";
import { describe, expect, it } from "vitest";
import { chunksOf } from "../../../core/recall/meaning/chunks.js";
import { fuse } from "../../../core/recall/meaning/fuse.js";
import { literalHits } from "../../../core/recall/meaning/literal-hits.js";
import { quantise, similarity } from "../../../core/recall/meaning/vector.js";
import { decodeBlock, encodeBlock } from "../../../core/recall/meaning/vector-block.js";
import { parseQuery } from "../../../core/recall/parse-query.js";

describe("chunks", () => {
  it("cover a text without gaps, and split no character", () => {
    const piece = fc.constantFrom("word ", "猫。", "a😀", "x\n\n", "end. ", "z".repeat(300));
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 600, size: "max" }), (pieces) => {
        const text = `${pieces.join("")}z`;
        const chunks = chunksOf(text, "", Infinity);
        expect(chunks.map(({ start, end }) => text.slice(start, end)).join("")).toBe(text);
        expect(chunks.every((chunk) => chunk.text.isWellFormed() && chunk.text.length <= 1_002)).toBe(true);
      }),
      { numRuns: 30 },
    );
  });

  it("lead in with whole words from before, but no more than they hold themselves", () => {
    const before = `${"x ".repeat(500)}Shall we ship it?`;
    expect(chunksOf("Yes, on Friday.", before, 4)).toEqual([
      { start: 0, end: 15, text: "we ship it?\nYes, on Friday." },
    ]);
    expect(chunksOf("y".repeat(700), before, 4)[0].text.length).toBeLessThanOrEqual(901);
  });

  it("skip what has no words, and stop at the limit", () => {
    expect(chunksOf(" \n--- ", "before", 4)).toEqual([]);
    expect(chunksOf(`${" ".repeat(8_000)}found`, "", 1)).toEqual([{ start: 8_000, end: 8_005, text: "found" }]);
    expect(chunksOf("a".repeat(20_000_000), "", 3)).toHaveLength(3);
  });
});

describe("vectors", () => {
  const exact = fc.array(fc.integer({ min: -1e6, max: 1e6 }), { minLength: 48, maxLength: 48 });
  const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

  it("keep their angles in one byte a dimension", () => {
    fc.assert(
      fc.property(exact, exact, (a, b) => {
        const cosine = dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
        expect(Math.abs(similarity(quantise(a), quantise(b)) - cosine)).toBeLessThan(0.02);
      }),
    );
    expect(similarity(quantise([0, 0]), quantise([1, 2]))).toBe(0);
  });

  it("come back from a block as they went in", () => {
    const chunk = fc.record({ start: fc.nat(), end: fc.nat(), vector: exact.map(quantise) });
    fc.assert(
      fc.property(fc.array(fc.array(chunk, { maxLength: 3 }), { maxLength: 16 }), (items) => {
        const block = { model: "m", dimensions: 48, items };
        expect(decodeBlock(encodeBlock(block))).toEqual(O.some(block));
      }),
      { numRuns: 30 },
    );
  });

  it("are none in a damaged block", () => {
    const body = encodeBlock({
      model: "m",
      dimensions: 3,
      items: [[{ start: 0, end: 1, vector: quantise([1, 2, 3]) }]],
    });
    const changed = (fields) => JSON.stringify({ ...JSON.parse(body), ...fields });
    const damaged = [
      "",
      "{}",
      body.slice(0, -4),
      changed({ vectors: "AAA" }),
      changed({ dimensions: 4 }),
      changed({ spans: [[1]] }),
    ];
    expect(damaged.map(decodeBlock)).toEqual(damaged.map(() => O.none));
  });
});

describe("fusion", () => {
  const hit = (id, score = 1, at = 0) => ({ sessionId: "s", id, score, at });
  const order = (arms, now = 0) =>
    fuse({ text: [], literal: [], vectors: [], isEmbedded: () => true, ...arms }, now).map(({ id }) => id);

  it("favours what both arms found, and keeps chance matches last", () => {
    expect(order({ text: [hit(1), hit(2), hit(3, 0.1)], vectors: [hit(4), hit(2)] })).toEqual([2, 1, 4, 3]);
  });

  it("does not hold it against a hit that it has no vector yet", () => {
    expect(order({ text: [hit(1), hit(2)], vectors: [hit(2)], isEmbedded: ({ id }) => id !== 1 })).toEqual([1, 2]);
  });

  it("moves a new hit up by a place or two, not more", () => {
    const now = 400 * 86_400_000;
    expect(order({ text: [hit(1), hit(2), hit(3), hit(4), hit(5, 1, now)] }, now)).toEqual([1, 2, 3, 5, 4]);
  });

  it("puts literal hits first", () => {
    expect(order({ text: [hit(1), hit(2)], literal: [hit(2)], vectors: [hit(1)] })).toEqual([2, 1]);
  });

  it.each([
    ["INV-2041", ["see INV-20415", "paid inv-2041.", "INV-2041 again"], [1, 2]],
    ["who set retry_count?", ["retry count", "retry_count = 3", "retry_count = 4"], [1]],
    ['the "blue door" one', ["door blue", "a Blue  door"], [1]],
    ["what happened in 2023", ["in 2023"], []],
  ])("knows the literal hits of %s", (typed, texts, expected) => {
    const hits = texts.map((searchable, id) => ({ searchable, id }));
    expect(literalHits(hits, typed, parseQuery(typed).right).map(({ id }) => id)).toEqual(expected);
  });
});
