import fc from "fast-check";
import { expect, it } from "vitest";
import { languageOf } from "../../../core/fill/language.js";
import { type Fired, stepNotices } from "../../../core/fill/notice-level.js";

const turn = (compacts) => fc.record({ tokens: fc.nat(120), measured: fc.boolean(), mustWait: fc.boolean(), compacts });

/** The notice of each turn, in a window of 100 tokens. */
function run(turns) {
  let fired: Fired | undefined;
  return turns.map(({ compacts, ...input }, index) => {
    const compactedFrom = compacts ? turns[index - 1]?.tokens : undefined;
    const step = stepNotices(fired, { measured: true, ...input, ratio: input.tokens / 100, compactedFrom });
    fired = step.fired;
    return step.due;
  });
}

it("gives each level at most once and in order, and the highest that was reached", () => {
  fc.assert(
    fc.property(fc.array(turn(fc.constant(false))), (turns) => {
      const given = run(turns).filter(Boolean);
      const peak = Math.max(0, ...turns.filter((each) => each.measured && !each.mustWait).map((each) => each.tokens));
      expect(peak >= 90 ? [[1, 2], [2]] : peak >= 70 ? [[1]] : [[]]).toContainEqual(given);
    }),
  );
});

it("repeats a level only after a compaction that took the fill below the first threshold", () => {
  fc.assert(
    fc.property(fc.array(turn(fc.boolean()), { size: "medium" }), (turns) => {
      let highest = 0;
      for (const [index, due] of run(turns).entries()) {
        const { compacts, tokens, measured, mustWait } = turns[index];
        if (compacts && tokens < 70) highest = 0;
        if (!due) continue;
        expect({ due, measured, mustWait }).toEqual({ due: tokens >= 90 ? 2 : 1, measured: true, mustWait: false });
        expect(due).toBeGreaterThan(highest);
        highest = due;
      }
    }),
  );
});

it("re-arms when the fill is clearly lower than before the compaction, not when it wavers", () => {
  const fills = (...tokens) => run(tokens.map((each) => ({ tokens: each, compacts: true })));
  expect(fills(71, 68, 72)).toEqual([1, undefined, undefined]);
  expect(fills(71, 88, 62, 72)).toEqual([1, undefined, undefined, 1]);
});

it.each([
  [["Kannst du mir bei der Steuererklärung helfen?"], "de"],
  [["Can you translate “das ist nicht gut” for me? What is the tone of it?"], "en"],
  [["Bitte schau dir den Fehler an", `Das ist das Log:\n${"the file is not there\n".repeat(500)}`, "ok, weiter"], "de"],
  [["How is the build?", "Jetzt bitte auf Deutsch", "Was ist mit dem Test?"], "de"],
  [["帮我看一下这个问题"], "en"],
  [[], "en"],
])("tells the language of conversation %#", (texts, language) => {
  expect(languageOf(texts.map((text) => ({ role: "user", parts: [{ type: "text", text }] })))).toBe(language);
});
