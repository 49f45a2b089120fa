import assert from "node:assert/strict";
import { createEngine } from "tidemark";
import { ANSWER, FACT, inspect, SUMMARY_MARK, startProvider, TASK, workTool } from "./provider/index.mjs";

export const STEPS = 200;
/** Enough steps to fill the window twice. */
export const FEW_STEPS = 50;
export const SYSTEM = "You look after the orders database.";
export const MODEL = "claude-sonnet-5-5";
const KEY = { id: "chat-42", owner: "user-7" };

Object.assign(process.env, {
  OPENAI_API_KEY: "none",
  ANTHROPIC_API_KEY: "none",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
});

// A client that missed its base URL must fail here, and never turn to a hosted provider.
const providers = new Set();
const { fetch } = globalThis;
globalThis.fetch = async (input, init) => {
  const { origin } = new URL(input.url ?? input);
  assert.ok(providers.has(origin), `${origin} is not a provider of these tests`);
  return fetch(input, init);
};

/** Starts a provider for one test, and makes it the default of every client that is created from here on. */
export async function useProvider(t, options) {
  const provider = await startProvider(options);
  t.after(provider.close);
  providers.add(provider.url);
  Object.assign(process.env, { OPENAI_BASE_URL: `${provider.url}/v1`, ANTHROPIC_BASE_URL: provider.url });
  return provider;
}

export async function setUp(t, { steps = STEPS, ...options } = {}) {
  const provider = await useProvider(t, { steps });
  const events = [];
  const engine = await createEngine({ contextWindow: 16_000, onEvent: (event) => events.push(event), ...options });
  t.after(() => engine.close());
  return { provider, engine, events, session: engine.session(KEY.id, { owner: KEY.owner }) };
}

/** The file that a docs page shows. */
export const example = (name) => import(`./.cache/examples/${name}.mjs`);

export const opening = () => [{ role: "user", content: TASK }];

export const chatTool = { type: "function", function: workTool };
export const runChatTool = ({ id, function: tool }) => ({
  role: "tool",
  tool_call_id: id,
  content: inspect(JSON.parse(tool.arguments)),
});

/** The archive holds as many messages as the host, the last reply among them, and the host's history is still whole. */
export async function assertArchived(engine, history, extra = 0) {
  const listed = await engine.list({ owner: KEY.owner });
  const count = history.length + extra;
  assert.deepEqual(
    listed.map(({ id, messages }) => [id, messages]),
    [[KEY.id, count]],
  );
  const session = engine.session(KEY.id, { owner: KEY.owner });
  assert.ok(JSON.stringify(await session.read(count)).includes(ANSWER), "the last reply is archived");
  assert.ok(JSON.stringify(history.slice(0, 12)).includes(FACT), "the host still has step 3");
  assert.doesNotMatch(JSON.stringify(history), /Summary of messages #/);
}

/** What every host must achieve in the long loop. `extra` counts messages that the host keeps outside `history`. */
export async function assertLoop(t, { provider, engine }, { answer, history, extra }) {
  const { rejected, turns, withoutTask, reuse, largest } = provider.report();
  t.diagnostic(`reuse ${(reuse * 100).toFixed(1)}%, largest request ${largest}`);
  assert.deepEqual(rejected, []);
  assert.equal(turns, STEPS + 2);
  assert.equal(withoutTask, 0);
  assert.ok(reuse >= 0.85, `only ${reuse} of the input was a reused prefix`);
  assert.equal(answer, ANSWER);
  await assertArchived(engine, history, extra);
}

/** The model wrote the summaries whenever its request had room, read mostly from the cache, and unseen by the user. */
export function assertWarm(t, { provider, events }, shown) {
  const { summaries, summaryReused, summaryInput } = provider.report();
  t.diagnostic(`${summaries} warm summaries, reuse ${((summaryReused / summaryInput) * 100).toFixed(1)}%`);
  const compactions = events.filter(({ type }) => type === "compaction");
  const others = compactions.filter(({ method }) => method !== "warm");
  assert.equal(compactions.length - others.length, summaries);
  assert.ok(others.length < summaries / 2);
  for (const { fallbacks } of others) assert.equal(fallbacks[0].code, "TOO_LARGE");
  assert.ok(summaryReused / summaryInput > 0.75);
  assert.ok(shown.includes(ANSWER));
  assert.ok(!shown.includes(SUMMARY_MARK.slice(0, 12)), "a summary reached the user's stream");
}

/** For an engine that believes in a larger window than the provider has: each refusal was followed by a fit. */
export async function assertRecovered({ provider, engine }, { answer, history, extra }) {
  const rules = provider.report().rejected.map(({ rule }) => rule);
  assert.deepEqual([...new Set(rules)], ["overflow"]);
  assert.equal(answer, ANSWER);
  await assertArchived(engine, history, extra);
}

export const TOO_WIDE = { steps: FEW_STEPS, contextWindow: 200_000 };
