import fc from "fast-check";
import { expect, it } from "vitest";
import { shorten } from "../../../core/compaction/shorten.js";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";

it("shortens any text to its budget without splitting a character", () => {
  const piece = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\n## A\n", "\n", " word", "😀😀😀"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 80, size: "max" }), fc.nat(200), (pieces, tokens) => {
      const short = shorten(pieces.join(""), tokens);
      expect(estimateTokens(short)).toBeLessThanOrEqual(tokens);
      expect(short.isWellFormed()).toBe(true);
    }),
  );
});

it("takes from the long section only", () => {
  expect(shorten(`## A\none\n## B\n${"port 8443\n".repeat(99)}## C\nthree`, 50)).toMatch(
    /^## A\none\n## B(\nport 8443)+ …\n## C\nthree$/,
  );
});
