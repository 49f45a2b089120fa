import { memoryStore } from "../../../adapters/storage/memory-store.js";
import { readCheckpoints } from "../../../src/checkpoint/read-checkpoints.js";
import { engineOn, sessionContext } from "../../../src/engine/create-engine.js";
import { openRuntime } from "../../../src/engine/runtime.js";

/** A system prompt, then `count` messages of user and assistant in turn. A longer chat extends a shorter one. */
export const chat = (count, topic = "chat", filler = "and so the work on it goes on. ".repeat(12)) => [
  { role: "system", content: "You are the system prompt." },
  ...Array.from({ length: count }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Line ${index} of ${topic}, ${filler}`,
  })),
];

/** A store that outlives its engines, as a file would. */
export async function lastingStore() {
  const connection = await memoryStore().open();
  const shared = new Proxy(connection, {
    get: (target, name) => (name === "close" ? async () => {} : target[name]?.bind(target)),
  });
  return { open: async () => shared };
}

export async function start(checkpoint, options = {}) {
  const runtime = await openRuntime({ contextWindow: 100_000, owner: "ada", checkpoint, ...options });
  const read = (id, labels?) => readCheckpoints(sessionContext(runtime, id, labels));
  return { runtime, engine: engineOn(runtime), read };
}

/** A sink in memory. `around(method, run, argument)` stands between the engine and each call. */
export function mapSink(around = (_method, run, _argument) => run()) {
  const blocks = new Map();
  const puts = [];
  const idOf = (title) => [...blocks].find(([, block]) => block.title === title)?.[0];
  const put = (block) => {
    const id = idOf(block.title) ?? `block-${puts.length + 1}`;
    blocks.set(id, block);
    puts.push(block);
    return id;
  };
  const direct = { put, get: async (id) => blocks.get(id)?.content, find: async ({ title }) => idOf(title) };
  const sink = Object.fromEntries(
    Object.entries(direct).map(([method, call]) => [method, async (input) => around(method, () => call(input), input)]),
  );
  const ofKind = (kind) =>
    [...blocks].filter(([, block]) => block.kind === kind).map(([id, block]) => ({ id, ...block }));
  return { sink, direct, blocks, puts, ofKind };
}

export const wordsOf = (chain) => chain.checkpoints.flatMap(({ messages }) => messages);

/** The messages that a view no longer shows as they were, in the shape in which a chain holds them. */
export const gone = (history, view) =>
  history
    .map(({ role, content }, index) => ({ id: index + 1, role, text: content }))
    .filter(({ text }) => !view.some(({ content }) => content === text));
