import { expect, onTestFinished, test } from "vitest";
import { Conversation } from "../../../../adapters/hosts/hermes/conversation.js";
import { createEngine } from "../../../../src/entries/index.js";

const TASK = { role: "user", content: "Count the herons on every pond." };
const steps = (first, count) =>
  Array.from({ length: count }, (_, at) => `call_${first + at}`).flatMap((id) => [
    { role: "assistant", content: "", tool_calls: [{ id, function: { name: "count", arguments: '{"pond": 1}' } }] },
    { role: "tool", tool_call_id: id, content: `${id}: ${"No heron stood on this bank. ".repeat(40)}` },
  ]);

async function setUp() {
  const engine = await createEngine({ owner: "ada" });
  onTestFinished(() => engine.close());
  const call = { session: engine.session("chat"), limits: { contextWindow: 8_000 }, point: 6_000 };
  const conversation = new Conversation();
  const compact = async (messages, isForced) =>
    (await conversation.compact(call, messages, undefined, isForced))?.map((item) => messages[item] ?? item);
  return { call, conversation, compact, archived: async () => (await engine.list())[0].messages };
}

test("a compaction that falls due in a hook is handed to Hermes at its next question, and usage waits for it", async () => {
  const { call, conversation, compact } = await setUp();
  const history = [TASK, ...steps(1, 22)];
  await conversation.request(call, history, false);
  await conversation.usage(call, { prompt_tokens: 7_000 });
  expect(conversation.isDue(call, 0)).toBe(true);
  const view = await compact(history, false);
  expect(view.length).toBeLessThan(history.length);
  expect(conversation.isDue(call, 0)).toBe(false);
  expect((await call.session.prepare(view, call.limits)).fill.measured).toBe(false);
});

test("a count of Hermes' that is too high compacts nothing, and is not asked about again", async () => {
  const { call, conversation, compact } = await setUp();
  const history = [TASK, ...steps(1, 12)];
  expect(conversation.isDue(call, 6_100)).toBe(true);
  expect(await compact(history, false)).toBeUndefined();
  expect(conversation.isDue(call, 6_200)).toBe(false);
  // Unasked, it is an order: the provider has refused a request.
  expect((await compact(history, false)).length).toBeLessThan(history.length);
});

test("the task list that Hermes adds after a compaction does not displace the task", async () => {
  const { compact } = await setUp();
  const todo = { role: "user", content: "[Your active task list was preserved across context compression]\n- count" };
  const view = await compact([...(await compact([TASK, ...steps(1, 22)], true)), todo, ...steps(30, 22)], true);
  expect(view[0].content[0].text.split("[End of summary]")[1]).toContain(TASK.content);
});

test("a message that Hermes has saved and reloaded is the same message", async () => {
  const { call, conversation, archived } = await setUp();
  const history = [TASK, ...steps(1, 2)];
  await conversation.request(call, history, false);
  const reloaded = history.map((each) => ({
    ...each,
    content: each.content.trim(),
    timestamp: 5,
    _db_persisted: true,
  }));
  await conversation.request(call, reloaded, false);
  expect(await archived()).toBe(history.length);
});

test("a clipped message loses the copy that Hermes would send in its place", async () => {
  const { compact } = await setUp();
  const content = "Herons. ".repeat(10_000);
  const view = await compact([{ role: "user", content, api_content: `${content} More.` }], true);
  expect(JSON.stringify(view).length).toBeLessThan(content.length / 2);
});
