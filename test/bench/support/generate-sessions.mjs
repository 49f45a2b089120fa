import { seeded } from "./seeded.mjs";

const SYLLABLES = "ba con de fi gor han in jo ker la men no per qua ri son tu ver wa xel".split(" ");
const COMMON = "the a to of and in is it that for with on not we this be as from".split(" ");

/** Ten made-up coding sessions, the same on every run: requests, then reads, edits and test runs on a few files each. */
export function generateSessions() {
  const random = seeded(1);
  const below = (count) => Math.floor(random() * count);
  const some = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make);
  /** By Zipf's law: an item's share falls with its rank. */
  const pick = (items) => items[Math.floor(items.length ** random()) - 1];

  const words = [...COMMON, ...some(20_000, 20_000, () => some(2, 4, () => SYLLABLES[below(20)]).join(""))];
  const rare = () => words[COMMON.length + below(5_000)];
  const prose = (least, most) => some(least, most, () => pick(words)).join(" ");

  return some(10, 10, (_, session) => {
    const files = some(60, 60, () => `src/${rare()}/${rare()}.ts`);
    const names = some(400, 400, () => rare() + rare().replace(/^./, (letter) => letter.toUpperCase()));
    const code = () => `  const ${pick(words)} = ${pick(names)}(${pick(words)}, ${below(500)}); // ${prose(0, 6)}`;
    const uses = [
      () => ["read", { path: pick(files) }, some(5, 110, code).join("\n")],
      () => ["edit", { path: pick(files), oldText: code(), newText: some(1, 12, code).join("\n") }, "Edited."],
      () => ["bash", { command: `grep -rn ${pick(names)} src` }, some(1, 20, () => pick(files) + code()).join("\n")],
      () => [
        "bash",
        { command: "npm test" },
        below(3) ? `${below(90)} passed` : `Error: ${pick(names)} ${prose(4, 9)}`,
      ],
    ];
    let calls = 0;
    const step = () => {
      const [name, input, content] = uses[below(uses.length)]();
      const id = `call_${session}_${calls++}`;
      const call = { id, type: "function", function: { name, arguments: JSON.stringify(input) } };
      return [
        { role: "assistant", content: below(2) ? `Next, ${prose(5, 25)}.` : null, tool_calls: [call] },
        { role: "tool", tool_call_id: id, content },
      ];
    };
    return some(12, 30, () => [
      { role: "user", content: `Change ${pick(names)} in ${pick(files)} so that ${prose(6, 30)}.` },
      ...some(1, 16, step).flat(),
      { role: "assistant", content: some(1, 5, () => `Now ${pick(names)} ${prose(6, 20)}.`).join(" ") },
    ]).flat();
  });
}
