import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createFetch, providerTools } from "../../../src/entries/fetch.js";
import { createEngine, TidemarkError } from "../../../src/entries/index.js";
import { lastingStore } from "../../support/engines.js";
import { chat } from "../../support/messages.js";

const BASE = "http://127.0.0.1/v1";
const messages = [{ role: "user", content: "Say hello." }];
const post = (body, init?) => ({ method: "POST", body: JSON.stringify(body), ...init });
const completion = () =>
  Response.json({ choices: [{ message: { role: "assistant", content: "Hello." } }], usage: { prompt_tokens: 900 } });

async function open(answer = completion, options = {}) {
  const engine = await createEngine({ contextWindow: 8000, ...options });
  const session = engine.session("chat");
  const inner = vi.fn(async (_input, _init) => answer());
  return { engine, session, inner, fetch: createFetch(session, { fetch: inner }) };
}

const sse = (events, end = "\n\n") =>
  events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}`).join(end) + end;
const streamOf = (chunks) =>
  new Response(ReadableStream.from(chunks), { headers: { "content-type": "text/event-stream; charset=utf-8" } });
const bytes = (text) => new TextEncoder().encode(text);
const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

test.each([
  ["embeddings", post({ input: "text" })],
  ["messages/count_tokens", post({ messages })],
  ["threads/t/messages", post(messages[0])],
  ["chat/completions", { method: "GET" }],
  ["chat/completions", { method: "POST", body: "not JSON" }],
])("passes %s through untouched", async (path, init) => {
  const { fetch, inner, engine } = await open();
  await fetch(`${BASE}/${path}`, init);
  expect(inner.mock.calls[0][1]).toBe(init);
  expect(await engine.list()).toEqual([]);
});

test.each([
  ["a URL with a query", (init) => [new URL(`${BASE}/chat/completions?api-version=1`), init]],
  ["a Request", (init) => [new Request(`${BASE}/chat/completions`, init)]],
  ["a body of bytes", (init) => [`${BASE}/chat/completions`, { ...init, body: bytes(init.body) }]],
])("takes %s, keeps its headers, and records usage and the reply", async (_, spell) => {
  const { fetch, inner, session } = await open();
  const response = await fetch(
    ...spell(post({ messages }, { headers: { authorization: "k", "content-length": "1" } })),
  );
  const sent = new Request(...inner.mock.calls[0]);
  expect([sent.method, sent.headers.get("authorization"), sent.headers.get("content-length")]).toEqual([
    "POST",
    "k",
    null,
  ]);
  expect(await sent.json()).toEqual({ messages });
  expect(await response.json()).toEqual(await completion().json());
  expect(await session.read(2)).toEqual({ role: "assistant", content: "Hello." });
  expect((await session.prepare(messages)).fill).toMatchObject({ tokens: 900, measured: true });
});

const format = { type: "json_schema", schema: { description: "The berth and its tide. ".repeat(2_000) } };

test.each([
  ["chat/completions", { messages, response_format: format }],
  ["responses", { input: messages, text: { format } }],
  ["messages", { messages, output_config: { format } }],
])("counts the schema for the reply in %s", async (path, body) => {
  const { fetch } = await open();
  const response = await fetch(`${BASE}/${path}`, post(body));
  expect(await response.json()).toMatchObject({ error: { code: "PROMPT_TOO_LARGE" } });
});

test("counts the system prompt and tools, and says so in a response that clients show", async () => {
  const words = "Always answer with care. ".repeat(3000);
  for (const beside of [{ system: words }, { tools: [{ name: "t", description: words }] }]) {
    const { fetch, inner } = await open();
    const response = await fetch(`${BASE}/messages`, post({ messages, max_tokens: 100, ...beside }));
    expect([response.status, (await response.json()).error.code]).toEqual([400, "PROMPT_TOO_LARGE"]);
    expect(inner).not.toHaveBeenCalled();
  }
});

test("passes on other errors, and answers that are no reply, as they came", async () => {
  for (const [status, text] of [
    [401, "Bad key"],
    [200, "<html>"],
    [200, '{"choices":[{}],"usage":{}}'],
  ]) {
    const { fetch, inner, session } = await open(() => new Response(text, { status }));
    const response = await fetch(`${BASE}/chat/completions`, post({ messages }));
    expect([response.status, await response.text(), inner.mock.calls.length]).toEqual([status, text, 1]);
    expect(await session.read(2)).toBeUndefined();
  }
});

test("an abort rejects as it does for any fetch", async () => {
  const { fetch } = await open();
  const aborted = fetch(`${BASE}/chat/completions`, post({ messages }, { signal: AbortSignal.abort() }));
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
});

test("a stream passes byte for byte and gives the same reply, wherever it is cut into chunks", async () => {
  const call = { id: "a", type: "function", function: { name: "greet", arguments: '{"to":"🌊"}' } };
  const events = [
    delta({ role: "assistant", content: "Grü" }),
    delta({ role: "assistant", content: "ße 🌊" }),
    delta({ content: null, tool_calls: [{ index: 0, ...call, function: { name: "greet", arguments: '{"to":' } }] }),
    delta({ tool_calls: [{ index: 0, id: "", function: { arguments: '"🌊"}' } }] }, "tool_calls"),
  ];
  const texts = fc.constantFrom(sse([...events, "[DONE]"]), sse(events, "\r\n\r\n"), sse(events).trimEnd());
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 1, max: 200 }), async (text, size) => {
      const all = bytes(text);
      const chunks = Array.from({ length: Math.ceil(all.length / size) }, (_, at) =>
        all.slice(at * size, (at + 1) * size),
      );
      const { fetch, session } = await open(() => streamOf(chunks));
      expect(await (await fetch(`${BASE}/chat/completions`, post({ messages }))).text()).toBe(text);
      expect(await session.read(2)).toEqual({ role: "assistant", content: "Grüße 🌊", tool_calls: [call] });
    }),
    { numRuns: 20 },
  );
});

test("a stream that breaks off records no reply", async () => {
  const { fetch, session } = await open(() => streamOf([bytes(sse([delta({ content: "Hel" })]))]));
  await (await fetch(`${BASE}/chat/completions`, post({ messages }))).text();
  expect(await session.read(2)).toBeUndefined();
});

test("a stream is read as it comes, and cancelling it cancels the provider's", async () => {
  const cancel = vi.fn();
  const opening = bytes(sse([{ type: "response.created" }, { type: "response.output_item.added" }]));
  const endless = new ReadableStream({ start: (controller) => controller.enqueue(opening), cancel });
  const { fetch } = await open(() => new Response(endless, { headers: { "content-type": "text/event-stream" } }));
  const reader = (await fetch(`${BASE}/responses`, post({ input: "Say hello." }))).body.getReader();
  expect((await reader.read()).value).toEqual(opening);
  await reader.cancel();
  await vi.waitFor(() => expect(cancel).toHaveBeenCalled());
});

test("providerTools runs its own calls, answers broken arguments, and leaves other calls alone", async () => {
  const execute = vi.fn(async (args) => JSON.stringify(args));
  const session = { tools: [{ name: "find", description: "", inputSchema: {}, execute }] };
  const { run } = providerTools(session);
  const call = (name, input) => run({ id: "a", function: { name, arguments: input } });
  expect(await call("find", '{"q":1}')).toEqual({ role: "tool", tool_call_id: "a", content: '{"q":1}' });
  expect((await call("find", "{oops")).content).toBe('"{oops"');
  expect(await call("weather", "{}")).toBeUndefined();
  expect(() => providerTools(session, "gemini")).toThrow(/format: expected one of "openai"/);
});

test("asks for a warm summary without the output schema and the forced call", async () => {
  const { fetch, inner } = await open(completion, { strategy: "warm", compaction: { thresholdTokens: 2_000 } });
  const demands = { tool_choice: "required", response_format: { type: "json_object" } };
  await fetch(`${BASE}/chat/completions`, post({ messages: [...chat(30), ...messages], ...demands }));
  const [summary, request] = inner.mock.calls.map(([, init]) => JSON.parse(init.body));
  expect(Object.keys(summary)).toEqual(["messages"]);
  expect(request).toMatchObject(demands);
});

test("hands over a reply that the store fails to take, and warns", async () => {
  const [store, events] = [lastingStore(), []];
  const answer = () => {
    store.connection.then((connection) =>
      vi.spyOn(connection, "append").mockRejectedValue(new TidemarkError("STORE_FAILED", "The disk is gone.")),
    );
    return completion();
  };
  const { fetch } = await open(answer, { store, onEvent: (event) => events.push(event) });
  const response = await fetch(`${BASE}/chat/completions`, post({ messages }));
  expect(await response.json()).toEqual(await completion().json());
  expect(events).toMatchObject([{ type: "warning", code: "NOT_RECORDED" }]);
});
