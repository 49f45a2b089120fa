import assert from "node:assert/strict";
import { test } from "node:test";
import { z } from "zod";
import {
  assertArchived,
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

// Imported only now, so that a test file can choose the major version first.
const { createAnthropic } = await import("@ai-sdk/anthropic");
const { createOpenAI } = await import("@ai-sdk/openai");
export const ai = await import("ai");
const { tidemarkMiddleware, tidemarkTools } = await import("tidemark/ai-sdk");

const workTools = (extra) => ({
  inspect: ai.tool({
    description: workTool.description,
    inputSchema: z.object({ shard: z.number(), replica: z.number() }),
    execute: ({ shard, replica }) =>
      shard % 2 ? inspect({ shard, replica }) : { report: inspect({ shard, replica }) },
    ...extra,
  }),
});

const claude = ({ url }) => createAnthropic({ baseURL: `${url}/v1` })(MODEL);
const chat = () => createOpenAI().chat("gpt-4.1");
const responses = () => createOpenAI().responses("gpt-5");

const settings = ({ session, provider }, model, tool) => ({
  model: ai.wrapLanguageModel({ model: model(provider), middleware: tidemarkMiddleware(session) }),
  system: SYSTEM,
  messages: opening(),
  tools: { ...workTools(tool), ...tidemarkTools(session) },
  stopWhen: ai.stepCountIs(500),
  maxOutputTokens: 1024,
  providerOptions: { anthropic: { thinking: { type: "adaptive" } } },
});

const repliesOf = async (result) => (await result.responseMessages) ?? (await result.response).messages;

/** The system prompt is one more message in the archive. */
const outcome = async (result, extra = 1) => ({
  answer: await result.text,
  history: [...opening(), ...(await repliesOf(result))],
  extra,
});

async function streamed(options) {
  const result = ai.streamText(options);
  let shown = "";
  for await (const text of result.textStream) shown += text;
  return { ...(await outcome(result)), shown };
}

test("the example", async (t) => {
  const provider = await useProvider(t);
  const { engine, ask } = await example("ai-sdk");
  await assertLoop(t, { provider, engine }, await outcome(await ask(opening(), workTools()), 0));
});

test("Anthropic with thinking, streamed, with warm compaction", async (t) => {
  const run = await setUp(t, { strategy: "warm" });
  const result = await streamed(settings(run, claude));
  await assertLoop(t, run, result);
  assertWarm(t, run, result.shown);
});

test("recovers from an overflow that is thrown", async (t) => {
  const run = await setUp(t, TOO_WIDE);
  await assertRecovered(run, await outcome(await ai.generateText(settings(run, chat))));
});

test("recovers from an overflow inside a stream", async (t) => {
  const run = await setUp(t, TOO_WIDE);
  await assertRecovered(run, await streamed(settings(run, responses)));
});

test("a call that the SDK completes with defaults is stored once", async (t) => {
  const run = await setUp(t, { steps: 5 });
  const inputSchema = z.object({ shard: z.number(), replica: z.number(), depth: z.number().default(2) });
  const { history } = await outcome(await ai.generateText(settings(run, chat, { inputSchema })));
  await assertArchived(run.engine, history, 1);
});

test("calls that wait for approval, one run each, are stored once and survive compaction", async (t) => {
  const run = await setUp(t, { steps: FEW_STEPS });
  const options = settings(run, claude, { needsApproval: true });
  for (let asked = [true]; asked.length > 0; ) {
    const result = await ai.generateText(options);
    asked = result.content.filter(({ type }) => type === "tool-approval-request");
    const content = asked.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: true }));
    options.messages.push(...(await repliesOf(result)), ...(asked.length > 0 ? [{ role: "tool", content }] : []));
  }
  assert.deepEqual(run.provider.report().rejected, []);
  // The SDK joins each approval with the results that follow it before the middleware sees them.
  const history = options.messages.filter(({ content }) => content[0].type !== "tool-approval-response");
  await assertArchived(run.engine, history, 1);
});

test("history on the server is refused", async (t) => {
  const options = { ...settings(await setUp(t), responses), providerOptions: { openai: { previousResponseId: "r" } } };
  await assert.rejects(ai.generateText(options), { code: "SERVER_SIDE_HISTORY" });
});

test("a tool may return a class instance", async (t) => {
  class Row {
    constructor(report) {
      this.report = report;
    }
  }
  const run = await setUp(t, { steps: 4 });
  const result = await ai.generateText(settings(run, chat, { execute: (args) => new Row(inspect(args)) }));
  await assertArchived(run.engine, (await outcome(result)).history, 1);
});
