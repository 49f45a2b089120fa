import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openAiSummarizer } from "../../../adapters/models/openai-summarizer.js";

const { signal } = new AbortController();
const completion = (message) => ({ choices: [{ message, finish_reason: "stop" }], usage: { prompt_tokens: 9 } });

async function serve(handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const answering = async (status, body) =>
  openAiSummarizer({
    baseUrl: `${await serve((_, response) => response.writeHead(status).end(body))}/v1?key=hidden`,
    model: "small",
    apiKey: "k-123",
  })("prompt", signal);

describe("openAiSummarizer", () => {
  it.each(["/v1", "/v1/", "/v1/chat/completions"])("posts the prompt, given the base %s", async (path) => {
    let seen = [];
    const origin = await serve(async (request, response) => {
      seen = [request.url, request.headers.authorization, await json(request)];
      response.end(JSON.stringify(completion({ content: "Short." })));
    });
    const summarize = openAiSummarizer({ baseUrl: origin + path, model: "small", apiKey: "k\n", body: { seed: 1 } });
    expect(await summarize("Long.", signal)).toEqual({ text: "Short.", finish: "stop", usage: { prompt_tokens: 9 } });
    expect(seen).toEqual([
      "/v1/chat/completions",
      "Bearer k",
      { model: "small", seed: 1, stream: false, messages: [{ role: "user", content: "Long." }] },
    ]);
  });

  it.each([
    [{ content: null, tool_calls: [{ id: "c" }] }, { finish: "tool_calls" }],
    [{ content: null, refusal: "No." }, { finish: "refusal" }],
    [{ content: [{ type: "thinking" }, { type: "text", text: "Short." }] }, { text: "Short." }],
  ])("reads %j", async (message, reply) => {
    expect(await answering(200, JSON.stringify(completion(message)))).toMatchObject(reply);
  });

  it.each([
    [401, '{"error":{"message":"bad key k-123"}}', /completions answered 401: bad key \[apiKey\]$/],
    [200, '{"error":{"message":"overloaded"}}', /answered 200: overloaded/],
    [502, "<html>gateway</html>", /answered 502: <html>/],
    [200, "{}", /no choices/],
  ])("rejects on %i %s", (status, body, message) => expect(answering(status, body)).rejects.toThrow(message));

  it.each([
    ["apiKey", { apiKey: "k-123\n456" }],
    ["apiKey", { apiKey: "k-123…" }],
    ["headers.x-key", { headers: { "x-key": "k-123\n456" } }],
  ])("names %s if it cannot be a header, and does not quote it", (option, given) => {
    const message = `${option} cannot be sent as a header: look for a line break or a character that is not ASCII.`;
    expect(() => openAiSummarizer({ baseUrl: "http://models.test/v1", model: "small", ...given })).toThrow(
      expect.objectContaining({ code: "INVALID_OPTION", message }),
    );
  });

  it("drops the request on abort", async () => {
    const controller = new AbortController();
    const summarize = openAiSummarizer({ baseUrl: await serve(() => controller.abort()), model: "small" });
    await expect(summarize("Long.", controller.signal)).rejects.toMatchObject({ name: "AbortError" });
  });

  it("uses the given fetch, and names the cause of a failure", async () => {
    const fetch = vi.fn().mockRejectedValue(new TypeError("fetch failed", { cause: new Error("refused") }));
    const summarize = openAiSummarizer({ baseUrl: await serve(() => {}), model: "small", fetch });
    await expect(summarize("Long.", signal)).rejects.toThrow(/could not be reached: refused/);
  });

  it("has no default address", () => {
    expect(() => openAiSummarizer({ model: "small" })).toThrow("baseUrl is missing");
    expect(() => openAiSummarizer({ baseUrl: "localhost:8080", model: "small" })).toThrow(
      "expected an http or https URL",
    );
  });
});
