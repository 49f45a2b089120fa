import { createEngine } from "tidemark";
import { fileStore } from "tidemark/node";

// The calls that made the stored fixture. Leave them as they are: a later format gets a fixture and calls of its own.

const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 5);

export const ferry = [
  { role: "system", content: "You plan ferry sailings." },
  { role: "user", content: "Never schedule a sailing before 6:15. Die Fähre heißt Möwe. 潮汐表每天更新。" },
  ...Array.from({ length: 20 }, (_, step) => [
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: `call_${step}`, type: "function", function: { name: "tides", arguments: `{"day":${step}}` } }],
    },
    {
      role: "tool",
      tool_call_id: `call_${step}`,
      content: `Table tide_${step}: ${"high water at noon, low water at six. ".repeat(8)}`,
    },
  ]).flat(),
];

export const photo = [
  {
    role: "user",
    content: [
      { type: "text", text: "Whose buoy is this? \ud83d" },
      { type: "image", source: { type: "url", url: new URL("https://example.com/buoy.png") } },
    ],
    meta: { taken: new Date(START), bytes: new Uint8Array([0, 1, 255]), count: 2n ** 70n, missing: undefined },
  },
  { role: "assistant", content: "The harbour master's." },
];

export async function openSample(path) {
  let now = START;
  const engine = await createEngine({
    contextWindow: 1_400,
    store: fileStore(path),
    now: () => now,
    tools: "all",
    checkpoint: { sink: "store" },
    graph: { fanIn: 2 },
  });
  return {
    engine,
    ferry: engine.session("ferry", { owner: "ann", title: "Sailings", platform: "cli" }),
    photo: engine.session("photo"),
    nextDay() {
      now += DAY;
    },
  };
}

/** Writes a snapshot and a journal. Returns the last view, and the engine, which is left open so that the journal stays. */
export async function writeSample(path) {
  const first = await openSample(path);
  await first.photo.record(photo, { format: "anthropic" });
  await first.ferry.record(ferry.slice(0, 4));
  await first.ferry.pin(4);
  for (let length = 4; length < ferry.length; length += 2) {
    first.nextDay();
    await first.ferry.observe({ prompt_tokens: (await first.ferry.prepare(ferry.slice(0, length))).fill.tokens + 20 });
  }
  await first.engine.close();
  const { engine, ferry: session } = await openSample(path);
  return { engine, view: (await session.prepare(ferry)).messages };
}
