import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import OpenAI from "openai";
import { createFetch, providerTools } from "tidemark/fetch";
import {
  assertArchived,
  assertLoop,
  assertRecovered,
  assertWarm,
  chatTool,
  example,
  FEW_STEPS,
  MODEL,
  opening,
  runChatTool,
  SYSTEM,
  setUp,
  TOO_WIDE,
  useProvider,
} from "./harness.mjs";
import { inspect, TASK, workTool } from "./provider/index.mjs";

/** The client's own loop, which rebuilds each streamed reply in a spelling of its own. */
async function chatLoop(session) {
  const runnable = ({ name, description, parameters }, run) => ({
    type: "function",
    function: { name, description, parameters, parse: JSON.parse, function: (args) => run(args) },
  });
  const tools = [
    runnable(workTool, inspect),
    ...session.tools.map((tool) => runnable({ ...tool, parameters: tool.inputSchema }, tool.execute)),
  ];
  const messages = [{ role: "system", content: SYSTEM }, ...opening()];
  let shown = "";
  const runner = new OpenAI({ fetch: createFetch(session) }).chat.completions
    .runTools(
      { model: "gpt-5", messages, tools, stream: true, stream_options: { include_usage: true } },
      { maxChatCompletions: 500 },
    )
    .on("content", (delta) => {
      shown += delta;
    });
  return { answer: await runner.finalContent(), history: runner.messages, shown };
}

async function responsesLoop(session, { stream }) {
  const { responses } = new OpenAI({ fetch: createFetch(session) });
  const recall = providerTools(session, "openai-responses");
  const input = opening();
  const request = {
    model: "gpt-5",
    instructions: SYSTEM,
    input,
    tools: [{ type: "function", ...workTool }, ...recall.definitions],
  };
  for (let shown = ""; ; ) {
    const { output } = await (stream ? responses.stream(request).finalResponse() : responses.create(request));
    input.push(...output);
    const answer = output.find(({ type }) => type === "message")?.content[0].text;
    shown += answer;
    const calls = output.filter(({ type }) => type === "function_call");
    if (calls.length === 0) return { answer, history: input, shown };
    for (const call of calls) {
      const own = () => ({
        type: "function_call_output",
        call_id: call.call_id,
        output: inspect(JSON.parse(call.arguments)),
      });
      input.push((await recall.run(call)) ?? own());
    }
  }
}

const said = (text) => ({ role: "user", content: [{ type: "text", text }] });

/** With thinking, and a cache marker that moves to the newest message. */
async function messagesLoop(session, { stream, history = [said(TASK)], fetch }) {
  const client = new Anthropic({ fetch: createFetch(session, { fetch }) });
  const recall = providerTools(session, "anthropic");
  const tools = [{ name: workTool.name, input_schema: workTool.parameters }, ...recall.definitions];
  for (let shown = ""; ; ) {
    const messages = structuredClone(history);
    messages.at(-1).content.at(-1).cache_control = { type: "ephemeral" };
    const request = { model: MODEL, max_tokens: 1024, thinking: { type: "adaptive" }, system: SYSTEM, tools, messages };
    const { content } = await (stream
      ? client.messages.stream(request).finalMessage()
      : client.messages.create(request));
    history.push({ role: "assistant", content });
    const answer = content.find(({ type }) => type === "text")?.text;
    shown += answer;
    const calls = content.filter(({ type }) => type === "tool_use");
    if (calls.length === 0) return { answer, history, shown };
    const own = (call) => ({ type: "tool_result", tool_use_id: call.id, content: inspect(call.input) });
    history.push({
      role: "user",
      content: await Promise.all(calls.map(async (call) => (await recall.run(call)) ?? own(call))),
    });
  }
}

for (const name of ["fetch", "own-loop"]) {
  test(`the ${name} example`, async (t) => {
    const provider = await useProvider(t);
    const { engine, ask } = await example(name);
    const history = opening();
    await assertLoop(t, { provider, engine }, { answer: await ask(history, [chatTool], runChatTool), history });
  });
}

const LOOPS = { "Chat Completions": chatLoop, Responses: responsesLoop, Messages: messagesLoop };

for (const [api, loop] of Object.entries(LOOPS)) {
  test(`${api}, streamed, with warm compaction`, async (t) => {
    const run = await setUp(t, { strategy: "warm" });
    const result = await loop(run.session, { stream: true });
    await assertLoop(t, run, result);
    assertWarm(t, run, result.shown);
  });

  test(`${api}, streamed, recovers from overflow`, async (t) => {
    const run = await setUp(t, TOO_WIDE);
    await assertRecovered(run, await loop(run.session, { stream: true }));
    // Only Responses names no window to remember.
    if (api !== "Responses") assert.equal(run.provider.report().rejected.length, 1);
  });
}

for (const api of ["Responses", "Messages"]) {
  test(`${api}, not streamed`, async (t) => {
    const run = await setUp(t);
    await assertLoop(t, run, await LOOPS[api](run.session, { stream: false }));
  });
}

test("a notice reaches the model, keeps thinking valid, and stays out of the host's history", async (t) => {
  const run = await setUp(t, { steps: 8, notices: { delivery: "model", thresholds: [0.2, 0.95] } });
  const fetch = t.mock.fn(globalThis.fetch);
  const { history } = await messagesLoop(run.session, {});
  for (const text of ["Thanks.", "Thanks again."]) {
    history.push(said(text));
    await messagesLoop(run.session, { history, fetch });
  }
  const [notice] = run.events.filter(({ type }) => type === "notice");
  const quoted = JSON.stringify(notice.text).slice(1, -1);
  assert.ok(fetch.mock.calls.every((call) => call.arguments[1].body.includes(quoted)));
  assert.ok(!JSON.stringify(history).includes(quoted));
  assert.deepEqual(run.provider.report().rejected, []);
  assert.equal((await run.engine.list({ owner: "user-7" }))[0].messages, history.length);
});

test("history on the server gets a message that the clients show, and do not retry", async (t) => {
  const { session, provider } = await setUp(t);
  const fetch = t.mock.fn(createFetch(session));
  await assert.rejects(
    new OpenAI({ fetch }).responses.create({ model: "gpt-5", input: "Hi", previous_response_id: "r" }),
    {
      status: 400,
      code: "SERVER_SIDE_HISTORY",
      message: /previous_response_id.*whole history/,
    },
  );
  await assert.rejects(toolRunner(session, fetch).runUntilDone(), { status: 400, message: /thread: false/ });
  assert.equal(fetch.mock.callCount(), 2);
  assert.equal(provider.report().requests, 0);
});

test("Anthropic's tool runner works without its thread", async (t) => {
  const run = await setUp(t, { steps: FEW_STEPS });
  const runner = toolRunner(run.session, createFetch(run.session), { thread: false });
  await runner.runUntilDone();
  assert.deepEqual(run.provider.report().rejected, []);
  await assertArchived(run.engine, runner.params.messages);
});

function toolRunner(session, fetch, settings) {
  const tools = [
    betaTool({ ...workTool, inputSchema: workTool.parameters, run: inspect }),
    ...session.tools.map((tool) => betaTool({ ...tool, run: tool.execute })),
  ];
  return new Anthropic({ fetch }).beta.messages.toolRunner({
    model: MODEL,
    max_tokens: 1024,
    messages: opening(),
    tools,
    ...settings,
  });
}
