import { createEngine } from "../../../src/engine/create-engine.js";

export const NOW = Date.UTC(2025, 2, 10, 12);
export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const exchange = (id, name, args, result) => [
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { role: "tool", tool_call_id: id, content: result },
];

/** Alternating turns, the user's first. */
export const chat = (...texts) => texts.map((text, index) => (index % 2 ? assistant(text) : user(text)));

export const filler = (count) =>
  chat(
    ...Array.from(
      { length: count },
      (_, n) => `Step ${n}: we went over shelf ${n} of the warehouse and counted its crates.`,
    ),
  );

export const open = (options = {}) =>
  createEngine({ contextWindow: 100_000, tools: "all", now: () => NOW, ...options });

export const call = async (session, name, args?) =>
  JSON.parse(await session.tools.find((tool) => tool.name === name).execute(args));

/** Every reply, following `next` to the end. */
export async function pages(session, name, args) {
  const replies = [await call(session, name, args)];
  while (replies.at(-1).next) replies.push(await call(session, name, replies.at(-1).next));
  return replies;
}

export const refs = (items) => items.map((item) => item.store_id);

/** A session whose first 120 messages or so lie below a graph of several depths. */
export async function compacted(options = {}) {
  const engine = await open({ graph: { leafTokens: 300, fanIn: 2 }, compaction: { tailMessages: 4 }, ...options });
  const session = engine.session("main", { owner: "ada", platform: "cli" });
  const messages = filler(125);
  messages[6] = user("Remember that the loading dock code is 7741.");
  await session.compact(messages);
  return { engine, session, messages };
}
