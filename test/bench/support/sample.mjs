import { readFileSync } from "node:fs";
import { join } from "node:path";

/** What index.ts tells each row: a scratch folder, the number of messages in a large store, and which clock to read. */
export const run = JSON.parse(process.env.TIDEMARK_BENCH);

export const readSample = () => JSON.parse(readFileSync(join(run.folder, "sessions.json"), "utf8"));

export const textOf = ({ content, tool_calls = [] }) =>
  [content ?? "", ...tool_calls.map((call) => `${call.function.name} ${call.function.arguments}`)].join("\n");

/** As a host would hold them after reading them from disk: they share no object or string with any other. */
export const fresh = (messages) => JSON.parse(JSON.stringify(messages));

/** Messages `from` to `from + count` of the sample repeated without end. Each has a word and call ids of its own. */
export function stretch(sample, from, count) {
  const messages = Array.from({ length: count }, (_, index) => {
    const at = from + index;
    const { content, tool_calls, tool_call_id, role } = sample[at % sample.length];
    const own = (id) => id && `${id}_${Math.floor(at / sample.length)}`;
    return {
      role,
      content: content && `${content}\nm${at}`,
      tool_calls: tool_calls?.map((call) => ({ ...call, id: own(call.id) })),
      tool_call_id: own(tool_call_id),
    };
  });
  return fresh(messages);
}

/** `count` messages, as sessions of a thousand. */
export const manySessions = (sample, count) =>
  Array.from({ length: Math.ceil(count / 1_000) }, (_, n) =>
    stretch(sample, n * 1_000, Math.min(1_000, count - n * 1_000)),
  );

/** What one ordinary turn adds to a history. */
export const exchange = (n) => [
  { role: "assistant", content: `Step ${n} is done, and the tests pass.` },
  { role: "user", content: `Go on with step ${n + 1}.` },
];
