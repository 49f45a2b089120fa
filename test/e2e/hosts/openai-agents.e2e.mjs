import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Agent,
  MemorySession,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  run,
  setTracingDisabled,
  tool,
} from "@openai/agents";
import OpenAI from "openai";
import { tidemarkModel, tidemarkTools } from "tidemark/openai-agents";
import { assertLoop, assertRecovered, assertWarm, example, SYSTEM, setUp, TOO_WIDE, useProvider } from "./harness.mjs";
import { inspect, TASK, workTool } from "./provider/index.mjs";

setTracingDisabled(true);
const work = tool({ ...workTool, execute: inspect });

const agentOn = ({ session }, Model) =>
  new Agent({
    name: "Inspector",
    instructions: SYSTEM,
    model: tidemarkModel(new Model(new OpenAI(), "gpt-5"), session),
    tools: [work, ...tidemarkTools(session)],
  });

const outcome = ({ finalOutput, history }) => ({ answer: finalOutput, history });

async function streamed(agent) {
  const result = await run(agent, TASK, { maxTurns: 500, stream: true });
  let shown = "";
  for await (const text of result.toTextStream()) shown += text;
  await result.completed;
  return { ...outcome(result), shown };
}

test("the example", async (t) => {
  const provider = await useProvider(t);
  const { engine, ask } = await example("openai-agents");
  await assertLoop(t, { provider, engine }, outcome(await ask(TASK, [work])));
});

test("streamed, with warm compaction", async (t) => {
  const setting = await setUp(t, { strategy: "warm" });
  const result = await streamed(agentOn(setting, OpenAIResponsesModel));
  await assertLoop(t, setting, result);
  assertWarm(t, setting, result.shown);
});

for (const Model of [OpenAIResponsesModel, OpenAIChatCompletionsModel]) {
  test(`${Model.name}, streamed, recovers from overflow`, async (t) => {
    const setting = await setUp(t, TOO_WIDE);
    await assertRecovered(setting, await streamed(agentOn(setting, Model)));
  });
}

test("history that comes back from the SDK's own session is not stored again", async (t) => {
  const setting = await setUp(t, { steps: 4 });
  const [agent, session] = [agentOn(setting, OpenAIResponsesModel), new MemorySession()];
  for (const input of [TASK, "Thanks."]) await run(agent, input, { session });
  assert.deepEqual(setting.provider.report().rejected, []);
  assert.equal((await setting.engine.list({ owner: "user-7" }))[0].messages, (await session.getItems()).length);
});

test("history on the server is refused, and so is a model's name in place of a model", async (t) => {
  const setting = await setUp(t);
  const agent = agentOn(setting, OpenAIResponsesModel);
  await assert.rejects(run(agent, TASK, { previousResponseId: "r" }), /previousResponseId.*whole history/);
  assert.throws(() => tidemarkModel("gpt-5", setting.session), /expected a Model/);
});
