import fc from "fast-check";
import { createEngine } from "../../src/entries/index.js";
import { lastingStore, readAll } from "../support/engines.js";
import { filler, promptTokens, realTokens, wireText } from "../support/messages.js";
import { signatureAfter } from "../support/provider-rules.js";

// A made-up host and model play a conversation against the engine. The promises are then read off the recording.

const KINDS = {
  prose: filler,
  chinese: (size, seed) => "港口的潮汐表每天更新，货船按顺序靠岸。".repeat(size / 12 + 1) + seed,
  emoji: (size, seed) => `${seed}${"🌊⚓🚢a".repeat(size / 6 + 1)}`,
  code: (size, seed) =>
    Array.from({ length: size / 8 + 1 }, (_, line) => `const berth_${line} = quay["${seed}"].moor(${line});`).join(
      "\n",
    ),
};

const text = fc
  .record({
    kind: fc.constantFrom("prose", "prose", "prose", "chinese", "emoji", "code"),
    size: fc.oneof(
      { weight: 12, arbitrary: fc.integer({ min: 1, max: 120 }) },
      { weight: 4, arbitrary: fc.integer({ min: 120, max: 700 }) },
      { weight: 1, arbitrary: fc.integer({ min: 2_000, max: 6_000 }) },
    ),
    seed: fc.nat(50),
  })
  .map(({ kind, size, seed }) => KINDS[kind](size, seed));

const rarely = fc.nat(7).map((value) => value === 7);
const step = fc.record({
  calls: fc.array(fc.record({ argument: text, output: text }), { maxLength: 3 }),
  says: fc.oneof(text, fc.constant("ok")),
  asks: fc.oneof(text, fc.constant("yes")),
  thinks: fc.boolean(),
  image: rarely,
  restart: rarely,
  compact: rarely,
  observe: rarely.map((skip) => !skip),
});

export const scenario = fc.record({
  format: fc.constantFrom("openai", "anthropic"),
  host: fc.constantFrom("full history", "keeps the view", "sliding window"),
  contextWindow: fc.constantFrom(2_000, 4_000, 8_000),
  task: text,
  steps: fc.array(step, { minLength: 4, maxLength: 30, size: "max" }),
});

const SPELLING = {
  openai: {
    ask: (words, image) => ({
      role: "user",
      content: image
        ? [
            { type: "text", text: words },
            { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
          ]
        : words,
    }),
    reply: ({ calls, says }, ids) => ({
      role: "assistant",
      content: calls.length > 0 ? null : says,
      ...(calls.length > 0 && {
        tool_calls: calls.map(({ argument }, index) => ({
          id: ids[index],
          type: "function",
          function: { name: "run", arguments: JSON.stringify({ command: argument }) },
        })),
      }),
    }),
    results: ({ calls }, ids) =>
      calls.map(({ output }, index) => ({ role: "tool", tool_call_id: ids[index], content: output })),
  },
  anthropic: {
    ask: (words, image) => ({
      role: "user",
      content: image
        ? [
            { type: "text", text: words },
            { type: "image", source: { type: "base64", data: "AAAA" } },
          ]
        : words,
    }),
    reply: ({ calls, says, thinks }, ids, view) => ({
      role: "assistant",
      content: [
        ...(thinks ? [{ type: "thinking", thinking: "Let me see.", signature: signatureAfter(view) }] : []),
        { type: "text", text: says },
        ...calls.map(({ argument }, index) => ({
          type: "tool_use",
          id: ids[index],
          name: "run",
          input: { command: argument },
        })),
      ],
    }),
    results: ({ calls }, ids) => [
      {
        role: "user",
        content: calls.map(({ output }, index) => ({ type: "tool_result", tool_use_id: ids[index], content: output })),
      },
    ],
  },
};

/** Plays a scenario. Returns each call's input and turn, all that was said, and all that was stored. */
export async function play({ format, host, contextWindow, task, steps }, options = {}) {
  const store = lastingStore();
  const open = () => createEngine({ contextWindow, store, now: () => 0, ...options });
  const spell = SPELLING[format];
  const preamble = format === "openai" ? [{ role: "system", content: "You run a harbour." }] : [];
  const said = [...preamble, spell.ask(task)];
  const calls = [];
  let engine = await open();
  let history = [...said];
  let request = task;

  for (const [number, next] of steps.entries()) {
    if (next.restart) {
      await engine.close();
      engine = await open();
    }
    const session = engine.session("chat");
    const window = [...preamble, ...history.slice(preamble.length).slice(-9)];
    const input = structuredClone(host === "sliding window" ? window : history);
    const snapshot = structuredClone(input);
    const turn = await session[next.compact ? "compact" : "prepare"](input, { format });
    const view = structuredClone(turn.messages);
    calls.push({ input, snapshot, turn, view, request, newest: said.at(-1), archived: said.length });

    const ids = next.calls.map((_, index) => `call_${number}_${index}`);
    // Numbering the replies keeps the conversation from being periodic, which no sliding window could be read from.
    const reply = spell.reply({ ...next, says: number % 2 ? next.says : `${next.says} ${number}` }, ids, view);
    if (next.observe)
      await session.observe({ prompt_tokens: promptTokens(view), completion_tokens: realTokens(wireText(reply)) });
    if (next.calls.length === 0) request = next.asks;
    const added = [reply, ...(next.calls.length > 0 ? spell.results(next, ids) : [spell.ask(next.asks, next.image)])];
    said.push(...added);
    history = [...(host === "keeps the view" ? view : history), ...added];
  }
  await engine.close();
  const stored = await readAll((await open()).session("chat"));
  await store.dispose();
  return { calls, preamble, stored, said: said.slice(0, calls.at(-1).archived) };
}
