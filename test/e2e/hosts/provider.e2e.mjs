import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { startProvider, TASK } from "./provider/index.mjs";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const task = user(TASK);
const huge = user("word ".repeat(14_000));

const chatCall = (args = "{}") => ({
  role: "assistant",
  tool_calls: [{ id: "a", type: "function", function: { name: "inspect", arguments: args } }],
});
const chatResult = { role: "tool", tool_call_id: "a", content: "ok" };
const itemCall = { type: "function_call", call_id: "a", name: "inspect", arguments: "{}" };
const itemResult = { type: "function_call_output", call_id: "a", output: "ok" };
const use = assistant([{ type: "tool_use", id: "a", name: "inspect", input: {} }]);
const result = { type: "tool_result", tool_use_id: "a", content: "ok" };
const marked = { type: "text", text: "x", cache_control: { type: "ephemeral" } };

const BODIES = {
  "chat/completions": (messages) => ({ messages, tools: [{ type: "function", function: { name: "inspect" } }] }),
  responses: (input) => ({ input, tools: [{ type: "function", name: "inspect" }] }),
  messages: (messages) => ({ messages, tools: [{ name: "inspect" }], max_tokens: 100, thinking: { type: "adaptive" } }),
};

async function open(t, path, options) {
  const provider = await startProvider(options);
  t.after(provider.close);
  const send = async (history) => {
    const body = JSON.stringify({ model: "m", ...BODIES[path](history) });
    const response = await fetch(`${provider.url}/v1/${path}`, { method: "POST", body });
    return { status: response.status, ...(response.ok && { reply: await response.json() }) };
  };
  return { send, report: provider.report, rules: () => provider.report().rejected.map(({ rule }) => rule) };
}

const CASES = {
  "chat/completions": [
    [undefined, "a whole exchange", [task, chatCall(), chatResult]],
    ["overflow", "too long a request", [huge]],
    ["pairs", "a result without its call", [task, chatResult]],
    ["pairs", "a call without its result", [task, chatCall(), user("and?")]],
    ["order", "two user messages", [task, task]],
    ["order", "a user after a tool", [task, chatCall(), chatResult, task]],
    ["order", "a reply that comes first", [assistant("hi"), task]],
    ["blank", "blank text", [user(" ")]],
    ["arguments", "cut arguments", [task, chatCall('{"a":'), chatResult]],
  ],
  responses: [
    [undefined, "a whole exchange", [task, itemCall, itemResult]],
    ["overflow", "too long a request", [huge]],
    ["pairs", "a result without its call", [task, itemResult]],
    ["pairs", "a call without its result", [task, itemCall]],
    ["reasoning", "reasoning that nothing follows", [task, { type: "reasoning", id: "rs" }, task]],
    ["order", "a reply that comes first", [assistant("hi"), task]],
    ["blank", "blank text", [user("")]],
    ["content", "a chat block", [user([{ type: "text", text: "hi" }])]],
  ],
  messages: [
    [undefined, "a whole exchange", [task, use, user([result])]],
    ["overflow", "too long a request", [huge]],
    ["pairs", "a result without its call", [user([result])]],
    ["pairs", "a call without its result", [task, use, task]],
    ["order", "text before a result", [task, use, user([{ type: "text", text: "hi" }, result])]],
    ["order", "a reply that comes first", [assistant("hi"), task]],
    ["blank", "blank text", [user([{ type: "text", text: "\n" }])]],
    ["markers", "five cache markers", [user(Array(5).fill(marked))]],
  ],
};

for (const [path, cases] of Object.entries(CASES)) {
  for (const [rule, what, history] of cases) {
    test(`${path} ${rule ? "rejects" : "accepts"} ${what}`, async (t) => {
      const { send, rules } = await open(t, path);
      assert.equal((await send(history)).status, rule ? 400 : 200);
      assert.deepEqual(rules(), rule ? [rule] : []);
    });
  }
}

test("responses rejects a call that lost its reasoning item", async (t) => {
  const { send, rules } = await open(t, "responses");
  const [reasoning, call] = (await send([task])).reply.output;
  const output = { ...itemResult, call_id: call.call_id };
  assert.equal((await send([task, reasoning, call, output])).status, 200);
  await send([task, call, output]);
  assert.deepEqual(rules(), ["reasoning"]);
});

test("messages rejects thinking that was edited or whose prefix changed, and accepts its removal", async (t) => {
  const { send, rules } = await open(t, "messages");
  const [thinking, call] = (await send([task])).reply.content;
  const results = user([{ ...result, tool_use_id: call.id }]);
  assert.equal((await send([task, assistant([thinking, call]), results])).status, 200);
  assert.equal((await send([user("A summary."), assistant([call]), results])).status, 200);
  await send([user("A summary."), assistant([thinking, call]), results]);
  await send([task, assistant([{ ...thinking, thinking: "Other." }, call]), results]);
  assert.deepEqual(rules(), ["thinking", "thinking"]);
});

test("counts the reused prefix, and requests without the task", async (t) => {
  const { send, report } = await open(t, "chat/completions");
  const usageOf = async (history) => (await send(history)).reply.usage;
  const first = await usageOf([task]);
  const extended = await usageOf([task, chatCall(), chatResult]);
  const changed = await usageOf([user("Another task."), chatCall(), chatResult]);
  assert.equal(first.prompt_tokens_details.cached_tokens, 0);
  assert.equal(extended.prompt_tokens_details.cached_tokens, first.prompt_tokens);
  assert.ok(changed.prompt_tokens_details.cached_tokens < first.prompt_tokens);
  assert.equal(report().withoutTask, 1);
});

test("knows the answer only from a recall tool's result", async (t) => {
  const { send, report } = await open(t, "chat/completions", { steps: 0 });
  const [{ message }] = (await send([task])).reply.choices;
  await send([task, message, { role: "tool", tool_call_id: "call_recall", content: "No hits." }]);
  assert.equal(report().recalled, false);
});

test("runs as a process of its own", async () => {
  const child = spawn(process.execPath, ["provider/serve.mjs", '{"steps":3}'], { cwd: import.meta.dirname });
  const [line] = await once(createInterface(child.stdout), "line");
  const { url, outputs } = JSON.parse(line);
  const { requests } = await (await fetch(`${url}/report`)).json();
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
  assert.equal(requests, 0);
  assert.match(outputs["3/1"], /escrow code/);
});
