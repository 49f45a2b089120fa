import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it } from "vitest";
import { fileLedger, formatBrief, mergeDigests } from "../../../core/brief/index.js";
import { statusOf } from "../../../core/brief/status.js";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";
import { assistant, briefOver, call, digestsOf, routine, run, user } from "./conversation.js";

const goal = user("Port the booking system to Postgres without downtime.");
const words = fc.array(
  fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("never ", "port 80. ", "\n", "\n- [ ] ", "fooBar ", "(#7)", "😀", "\ud83d", "会议。"),
  ),
  { maxLength: 30 },
);
const text = words.map((pieces) => pieces.join(""));
const step = fc.oneof(
  text.map(user),
  text.map(assistant),
  fc
    .tuple(text, fc.constantFrom("path", "command", "query"), text, text, fc.boolean())
    .map(([name, key, value, output, isError]) => call(name, { [key]: value }, output, isError)),
);

it("keeps to any budget and line cap, is well formed, and refers only to real messages", () => {
  const stretches = fc.array(fc.array(step, { maxLength: 8 }), { maxLength: 3 });
  fc.assert(
    fc.property(stretches, fc.nat(700), fc.integer({ min: 1, max: 30 }), (given, maxTokens, maxLines) => {
      const brief = formatBrief(digestsOf(given), { maxTokens, maxLines });
      expect(estimateTokens(brief)).toBeLessThanOrEqual(maxTokens);
      expect(brief.split("\n").length).toBeLessThanOrEqual(maxLines);
      expect(brief.isWellFormed()).toBe(true);
      for (const line of brief.split("\n").filter(Boolean))
        expect(line).toMatch(/^## |^Other names seen: |^- .*\(#\d+\)$/);
      for (const [, id] of brief.matchAll(/\(#(\d+)\)/g)) expect(Number(id)).toBeLessThanOrEqual(given.flat(2).length);
    }),
    { numRuns: 200 },
  );
});

it("never cuts a character in two", () => {
  for (let length = 310; length < 325; length++) {
    const long = `${"a".repeat(length)}${"😀".repeat(400)}`;
    expect(briefOver([[user(`Print ${long}`), call("fetch", { url: long }, long)]]).isWellFormed()).toBe(true);
  }
});

it("still fits and holds the first instruction and an early rule after twenty merges", () => {
  const options = { maxTokens: 1000 };
  const stretches = Array.from({ length: 20 }, (_, n) => routine(12, n * 12));
  const digests = digestsOf([[goal, user("Never drop the audit table.")], ...stretches], options);
  const merged = digests.reduce((earlier, next) => mergeDigests([earlier, next], options));
  for (const brief of [formatBrief([merged], options), formatBrief(digests, options)]) {
    expect(countTokens(brief)).toBeLessThanOrEqual(1100);
    expect(brief).toContain("without downtime. (#1)");
    expect(brief).toContain("audit table. (#2)");
    expect(brief).toContain("Step239");
  }
  expect(JSON.stringify(merged).length).toBeLessThan(16_000);
});

it("gives a small budget to the first instruction", () => {
  expect(briefOver([[goal, ...routine(20)]], { maxTokens: 25 })).toMatch(/^## First request\n- Port the booking/);
});

it("says where things stand, and which files were touched", () => {
  const digests = digestsOf([
    [goal, user("The cutover is at 02:00."), call("write", { path: "db/schema.sql", content: "x" })],
    [run("make migrate", "Error: no such role"), assistant("The rollback script is not written yet.")],
  ]);
  expect(statusOf(digests, 300)).toEqual({
    goal: { id: 1, by: "user", text: "Port the booking system to Postgres without downtime." },
    status: [{ id: 2, by: "user", text: "The cutover is at 02:00." }],
    open: [
      { id: 6, by: "tool", text: '`make migrate` failed: "Error: no such role"' },
      { id: 7, by: "assistant", text: "The rollback script is not written yet." },
    ],
  });
  expect(fileLedger(digests, 100)).toBe("## Files\n- Changed in db/: schema.sql (#3)");
  expect(fileLedger(digests.slice(1), 100)).toBe("");
});
