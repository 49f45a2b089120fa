import fc from "fast-check";
import { expect, it } from "vitest";
import { verifySpan } from "../../../../core/recall/evidence/verified-span.js";

const source = (text) => ({ sessionId: "s", id: 1, role: "user", at: 0, text, original: text });

it.each([
  ["- **Total:**  $239\nThanks", "total: $239", "Total:**  $239"],
  ["It’s “fine” in İzmir, really", 'it\'s "fine" in İzmir', "It’s “fine” in İzmir"],
  ["impossible, then possible", "…possible…", "possible"],
  ["预算是三千元", "三千", "三千"],
])("finds a quote in %j as it is stored", (text, quote, stored) => {
  const { right } = verifySpan(source(text), undefined, quote);
  expect([right.quote, text.slice(right.span.start, right.span.end), right.isRepeated]).toEqual([
    stored,
    stored,
    false,
  ]);
});

it.each([
  ["It costs $239", undefined, "$23", "part of a longer"],
  ["It costs $239", undefined, "**", "is not in that message"],
  ["It costs $239", { start: 0, end: 8 }, "$239", "between offsets 0 and 8"],
  ["It costs $239", { start: 5, end: 99 }, undefined, "13 characters"],
  ["a".repeat(200_000), undefined, "a".repeat(2_000), "is not in that message"],
])("refuses what does not hold (%#)", (text, within, quote, reason) => {
  expect(verifySpan(source(text), within, quote).left).toContain(reason);
});

it("only ever gives back stored text that reads like the quote", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "B", " ", "\n", "*", "1", "😀", "İ", "."), maxLength: 12 });
  const plain = (each) =>
    each
      .replace(/[\s*]|^\.{3}|\.{3}$/g, "")
      .replaceAll("İ", "i")
      .toLowerCase();
  fc.assert(
    fc.property(text, text, text, (before, quote, after) => {
      fc.pre(/[aB1]/.test(quote) && !quote.includes("..."));
      const stored = `${before} ${quote} ${after}`;
      const { right } = verifySpan(source(stored), undefined, quote.replaceAll("B", "b"));
      expect(plain(stored.slice(right.span.start, right.span.end))).toBe(plain(quote));
    }),
  );
});
