import { digestOf, formatBrief } from "../../../core/brief/index.js";

export const user = (text) => ({ role: "user", parts: [{ type: "text", text }] });
export const assistant = (text) => ({ role: "assistant", parts: [{ type: "text", text }] });

/** A call and its result: two messages. */
export const call = (name, input, output = "ok", isError = false) => [
  { role: "assistant", parts: [{ type: "call", id: "c", name, input: JSON.stringify(input) }] },
  { role: "tool", parts: [{ type: "result", id: "c", text: output, isError }] },
];
export const run = (command, output = "") => call("shell", { command }, output);

/** Numbers the messages of consecutive stretches from 1. */
export function numbered(...stretches) {
  let id = 0;
  return stretches.map((stretch) => stretch.flat().map((message) => ({ ...message, id: ++id })));
}

export const digestsOf = (stretches, options = {}) =>
  numbered(...stretches).map((messages) =>
    JSON.parse(JSON.stringify(digestOf(messages, { maxTokens: 2000, ...options }))),
  );

/** The brief over stretches that were digested one by one, as the engine does it. */
export const briefOver = (stretches, options = {}) =>
  formatBrief(digestsOf(stretches, options), { maxTokens: 2000, ...options });

/** The lines under the heading that starts with `heading`. */
export const section = (text, heading) =>
  `\n${text}`
    .split("\n## ")
    .find((part) => part.startsWith(heading))
    ?.split("\nOther names")[0] ?? "";

const PARTS = ["parser", "router", "cache", "queue", "logger", "scheduler", "importer"];
const TROUBLES = ["drops empty rows", "retries too eagerly", "leaks a handle", "sorts unstably", "ignores the timeout"];

/** Routine coding work, six messages a round, that competes for the budget. */
export const routine = (rounds, seed = 0) =>
  Array.from({ length: rounds }, (_, round) => {
    const n = seed + round;
    const [part, trouble] = [PARTS[n % PARTS.length], TROUBLES[n % TROUBLES.length]];
    return [
      user(`Can you check why the ${part} ${trouble}?`),
      ...call("edit", { path: `src/${part}/step${n}.ts`, new_text: `export function ${part}Step${n}() {}` }),
      ...run("npm test", "12 passed"),
      assistant(
        `The ${part} ${trouble} because ${part}Step${n} returned early. I changed it and the tests pass again.`,
      ),
    ];
  }).flat();
