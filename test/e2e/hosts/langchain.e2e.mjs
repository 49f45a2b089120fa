import assert from "node:assert/strict";
import { test } from "node:test";
import { ChatAnthropic } from "@langchain/anthropic";
import { Document } from "@langchain/core/documents";
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, ToolMessage, tool } from "langchain";
import { tidemarkMiddleware } from "tidemark/langchain";
import {
  assertLoop,
  assertRecovered,
  assertWarm,
  example,
  FEW_STEPS,
  MODEL,
  opening,
  SYSTEM,
  setUp,
  TOO_WIDE,
  useProvider,
} from "./harness.mjs";
import { inspect, workTool } from "./provider/index.mjs";

const described = { name: workTool.name, description: workTool.description, schema: workTool.parameters };
const config = { configurable: { thread_id: "chat-42" }, recursionLimit: 1000 };
const claude = () => new ChatAnthropic({ model: MODEL, maxTokens: 1024, thinking: { type: "adaptive" } });

const agentOn = ({ engine }, model, settings) =>
  createAgent({
    model,
    systemPrompt: SYSTEM,
    tools: [tool(inspect, described)],
    middleware: [tidemarkMiddleware(engine, { owner: "user-7" })],
    ...settings,
  });

const outcome = ({ messages }) => ({ answer: messages.at(-1).text, history: messages });

test("the example", async (t) => {
  const provider = await useProvider(t);
  const { engine, ask } = await example("langchain");
  await assertLoop(t, { provider, engine }, outcome(await ask(opening(), [tool(inspect, described)])));
});

test("Anthropic with thinking, streamed, with warm compaction", async (t) => {
  const run = await setUp(t, { strategy: "warm" });
  const stream = await agentOn(run, claude()).stream(
    { messages: opening() },
    { ...config, streamMode: ["messages", "values"] },
  );
  let [shown, state] = [""];
  for await (const [mode, chunk] of stream) {
    if (mode === "values") state = chunk;
    else if (chunk[0].type === "ai") shown += chunk[0].text;
  }
  await assertLoop(t, run, outcome(state));
  assertWarm(t, run, shown);
});

test("no summary shows among the streamed events either", async (t) => {
  const run = await setUp(t, { steps: FEW_STEPS, strategy: "warm" });
  const events = agentOn(run, new ChatOpenAI("gpt-4.1")).streamEvents(
    { messages: opening() },
    { ...config, version: "v2" },
  );
  let shown = "";
  for await (const { event, data } of events) if (event === "on_chat_model_stream") shown += data.chunk.text;
  assertWarm(t, run, shown);
});

test("Responses, with reasoning items, recovers from overflow", async (t) => {
  const run = await setUp(t, TOO_WIDE);
  const agent = agentOn(run, new ChatOpenAI({ model: "gpt-5", useResponsesApi: true }));
  await assertRecovered(run, outcome(await agent.invoke({ messages: opening() }, config)));
});

test("a thread that comes back from a checkpoint, artifacts and all, is not stored again", async (t) => {
  const run = await setUp(t, { steps: 4 });
  const withDocument = (args) => [inspect(args), [new Document({ pageContent: "The raw report." })]];
  const tools = [tool(withDocument, { ...described, responseFormat: "content_and_artifact" })];
  const agent = agentOn(run, claude(), { tools, checkpointer: new MemorySaver() });
  await agent.invoke({ messages: opening() }, config);
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: "Thanks." }] }, config);

  assert.deepEqual(run.provider.report().rejected, []);
  assert.equal((await run.engine.list({ owner: "user-7" }))[0].messages, messages.length);
  const result = await run.session.read(3);
  assert.ok(result instanceof ToolMessage);
  assert.equal(result.artifact[0].pageContent, "The raw report.");
});

test("a run without a thread id is told to pass one", async (t) => {
  const agent = agentOn(await setUp(t), claude());
  await assert.rejects(agent.invoke({ messages: opening() }), /Pass \{ configurable: \{ thread_id/);
});

test("a run whose owner is missing is refused, not given to the engine's owner", async (t) => {
  const run = await setUp(t, { owner: "admin" });
  const agent = agentOn(run, claude(), {
    middleware: [tidemarkMiddleware(run.engine, { owner: ({ user_id }) => user_id })],
  });
  await assert.rejects(agent.invoke({ messages: opening() }, config), /owner: expected a string/);
  assert.deepEqual(await run.engine.list(), []);
});

test("the recall tools take loose arguments", async (t) => {
  const { engine, session } = await setUp(t);
  await session.record([{ role: "user", content: "The port is 8443." }]);
  const expand = tidemarkMiddleware(engine, { owner: "user-7" }).tools.find(({ name }) => name === "lcm_expand");
  assert.match(await expand.invoke({ store_id: 1, session_id: null }, config), /8443/);
  assert.ok("store_id" in expand.schema.properties);
});

test("a model that is named by a string gets its own threshold", async (t) => {
  const run = await setUp(t, { steps: FEW_STEPS, compaction: { modelThresholds: { "gpt-4.1": 0.4 } } });
  await agentOn(run, "openai:gpt-4.1").invoke({ messages: opening() }, config);
  assert.ok(run.provider.report().largest < 8_000);
});
