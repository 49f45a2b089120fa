import { expect, it } from "vitest";
import { openAiEmbedder } from "../../../adapters/models/openai-embedder.js";
import { embeddingsReply, embeddingsServer, topicVector } from "../../support/embeddings.js";

async function setUp(answer?, options = {}) {
  const { baseUrl, requests } = await embeddingsServer(answer);
  const embedder = openAiEmbedder({ baseUrl, model: "small", ...options });
  const embed = (texts, call = {}) =>
    embedder.embed(texts, { purpose: "document", signal: new AbortController().signal, ...call });
  return { embedder, embed, requests };
}

const refusal = (status, message, wait = "0") => ({
  status,
  headers: { "retry-after": wait },
  body: { error: { message } },
});

it("sends batches, and puts replies that come in any order right", async () => {
  const { embed, requests } = await setUp(undefined, { batchSize: 2, apiKey: "k", dimensions: 5 });
  const texts = ["dog", "car", "bill", "depot", "dog dog"];
  expect(await embed(texts)).toEqual(texts.map(topicVector));
  expect(requests.map(({ body }) => body.input.length)).toEqual([2, 2, 1]);
  expect(requests[0]).toMatchObject({
    path: "/v1/embeddings",
    headers: { authorization: "Bearer k" },
    body: { model: "small", dimensions: 5 },
  });
});

it("cuts texts between characters, adds prefixes, and names what changes the vectors", async () => {
  const prefixes = { query: "query: ", document: "passage: " };
  const { embedder, embed, requests } = await setUp(undefined, { maxInputChars: 4, prefixes, dimensions: 5 });
  await embed(["abc😀d"]);
  await embed(["dog"], { purpose: "query" });
  expect(requests.map(({ body }) => body.input)).toEqual([["passage: abc"], ["query: dog"]]);
  expect(embedder.model).toBe('small 5 "passage: "');
});

it("tries again after a lost line, a server error and a rate limit, as late as it is asked to", async () => {
  const answers = [undefined, refusal(503, "loading"), refusal(429, "slow down", "1")];
  const { embed, requests } = await setUp((input, count) => (count > 3 ? embeddingsReply(input) : answers[count - 1]));
  expect(await embed(["dog"])).toEqual([topicVector("dog")]);
  expect(requests[3].at - requests[2].at).toBeGreaterThan(950);
});

it.each([
  ["a wrong key at once", refusal(401, "bad key sk-1"), 1, "answered 401: bad key [apiKey]"],
  ["after its retries", refusal(500, "broken"), 4, "answered 500: broken"],
  [
    "when it is to wait for hours",
    refusal(429, "quota", new Date(Date.now() + 7.2e6).toUTCString()),
    1,
    "answered 429",
  ],
  ["on a reply that lacks a vector", { body: { data: [{ index: 1, embedding: [1] }] } }, 1, "no embedding for input 0"],
])("gives up %s", async (_, reply, count, message) => {
  const { embed, requests } = await setUp(() => reply, { apiKey: "sk-1" });
  await expect(embed(["dog"])).rejects.toMatchObject({
    code: "MODEL_FAILED",
    message: expect.stringContaining(message),
  });
  expect(requests).toHaveLength(count);
});

it.each([400, 500])("halves what a server refuses as too long with %i", async (status) => {
  const { embed } = await setUp((input) =>
    input.some((text) => text.length > 200) ? refusal(status, "input is too large to process") : embeddingsReply(input),
  );
  expect(await embed(["car", `dog ${"x".repeat(700)}`, "bill"])).toEqual(["car", "dog", "bill"].map(topicVector));
});

it("stops waiting when it is aborted", async () => {
  const { embed, requests } = await setUp(() => refusal(429, "later", "50"));
  await expect(embed(["dog"], { signal: AbortSignal.timeout(300) })).rejects.toMatchObject({ name: "TimeoutError" });
  expect(requests.length).toBeLessThan(2);
});

it("uses the fetch that it is given, and checks its options", async () => {
  const fetch = async () => Response.json({ data: [{ embedding: [1] }, { embedding: [2] }] });
  const { embed, requests } = await setUp(undefined, { fetch });
  expect([await embed(["a", "b"]), requests]).toEqual([[[1], [2]], []]);
  expect(() => openAiEmbedder({ model: "small", batchSize: 0 })).toThrow(
    /batchSize: expected[\s\S]*baseUrl is missing/,
  );
});
