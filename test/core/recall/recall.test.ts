import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, it } from "vitest";
import { indexMessage } from "../../../core/recall/index-entry.js";
import { pageOf } from "../../../core/recall/page-of.js";
import { parseQuery } from "../../../core/recall/parse-query.js";
import { parseTime } from "../../../core/recall/parse-time.js";
import { rank } from "../../../core/recall/rank.js";
import { parseReference, showReference } from "../../../core/recall/reference.js";
import { searchableText } from "../../../core/recall/searchable-text.js";
import { textOf } from "../../../core/transcript/message.js";

const entryOf = (text, id = 1) => indexMessage({ id, role: "user", parts: [{ type: "text", text }] });
const awkward = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...'aB1_-. \\"nu\n\ud800\u0301\u00adﷺ㈱ﾞ数😀𝐀', "a".repeat(63), "\\u00e9"),
    fc.string({ unit: "binary", maxLength: 2 }),
  ),
  maxLength: 40,
});

it("makes only terms and payloads that a store accepts", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const { terms, payloads } = entryOf(text);
      expect(new Set(terms).size).toBe(payloads.length);
      for (const term of terms)
        expect(term.isWellFormed() && term.length <= 64 && /^[^\s\p{Cc}]+$/u.test(term)).toBe(true);
      for (const payload of payloads) expect(payload).toBe(payload & 0xffffff);
    }),
    { numRuns: 1_000 },
  );
});

it("looks up only terms that the same text is indexed under", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(entryOf(text).terms).toEqual(expect.arrayContaining(parseQuery(text).right.terms.map(({ term }) => term)));
    }),
  );
});

it("keeps base64 out of the index, and the words around it in", () => {
  const data = Buffer.concat(
    Array.from({ length: 2_000 }, (_, n) => createHash("sha512").update(`${n}`).digest()),
  ).toString("base64");
  const { terms } = entryOf(`before ${data} after`);
  expect(terms).toEqual(expect.arrayContaining(["befor", "after"]));
  expect(terms.length).toBeLessThan(50);
});

it("keeps positions when it resolves escapes", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const message = { role: "assistant", parts: [{ type: "call", id: "1", name: "run", input: `{${text}` }] };
      expect(searchableText(message)).toHaveLength(textOf(message).length);
    }),
  );
});

it("ranks the same whatever the order of the postings, and each page continues the last", () => {
  const text = fc.array(fc.constantFrom("red", "fox", "den", "owl"), { maxLength: 6 }).map((words) => words.join(" "));
  const query = parseQuery("red fox owl").right;
  fc.assert(
    fc.property(fc.array(text, { maxLength: 40 }), (texts) => {
      const ranked = (entries) =>
        rank(
          query,
          query.terms.map(({ term }) =>
            entries
              .filter(({ terms }) => terms.includes(term))
              .map(({ id, terms, payloads }) => ({
                sessionId: `s${id % 2}`,
                ids: [id],
                payloads: [payloads[terms.indexOf(term)]],
              })),
          ),
          { total: texts.length, include: "all" },
        );
      const entries = texts.map((each, index) => entryOf(each, index + 1));
      expect(ranked(entries.toReversed()).best(3)).toEqual(ranked(entries).best(Infinity).slice(0, 3));
    }),
  );
});

it("pages any text without loss and without splitting a character", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(12), (text, tokens) => {
      const parts = [];
      for (let offset = 0; offset < text.length; offset += parts.at(-1).length) {
        const { start, end } = pageOf(text, offset, tokens);
        parts.push(text.slice(start, end));
      }
      expect(parts.join("")).toBe(text);
      expect(parts.every((part) => part.isWellFormed())).toBe(true);
    }),
  );
});

it("reads back the reference to a message of any session", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(..."a#() :-1[") }), fc.nat(), (sessionId, id) => {
      expect(parseReference(showReference({ sessionId, id }, "here"))).toEqual({ sessionId, id });
    }),
  );
});

it.each([
  ["2025-03-01", "start", "2025-03-01T00:00:00.000Z"],
  ["2025-03-01", "end", "2025-03-01T23:59:59.999Z"],
  ["2025-03-01 09:30", "end", "2025-03-01T09:30:00.000Z"],
  ["2025-03-01T09:30:05.5-02:30", "start", "2025-03-01T12:00:05.500Z"],
  [1740787200, "start", "2025-03-01T00:00:00.000Z"],
  ["1740787200000", "start", "2025-03-01T00:00:00.000Z"],
  ["2w", "start", "2025-03-01T00:00:00.000Z"],
  ["2025-02-30", "start", null],
  ["2025", "start", null],
])("reads the time %s (%s)", (given, edge, expected) => {
  expect(new Date(parseTime(given, Date.UTC(2025, 2, 15), edge)).toJSON()).toBe(expected);
});
