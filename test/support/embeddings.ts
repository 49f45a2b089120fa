import { createServer } from "node:http";
import { onTestFinished } from "vitest";

const TOPICS = [
  /\b(?:dog|puppy|canine)\b/gi,
  /\b(?:car|vehicle|automobile)\b/gi,
  /\b(?:invoice|bill|INV-\d+)\b/gi,
  /\b(?:warehouse|depot)\b/gi,
];

/** One dimension for each of a few topics, and a last one that all texts share. */
export const topicVector = (text) => [...TOPICS.map((topic) => text.match(topic)?.length ?? 0), 0.2];

/** An embedder that knows a few synonyms, and keeps what it was sent. `before` may delay or fail a call. */
export function topicEmbedder({ model = "topics", vector = topicVector } = {}) {
  const embedder = {
    model,
    sent: { query: [], document: [] },
    before: async (_call) => {},
    async embed(texts, call) {
      await embedder.before(call);
      embedder.sent[call.purpose].push(...texts.filter((text) => text !== "probe"));
      return texts.map(vector);
    },
  };
  return embedder;
}

export const embeddingsReply = (input) => ({
  body: { data: input.map((text, index) => ({ index, embedding: topicVector(text) })).reverse() },
});

/** An `/embeddings` endpoint on the loopback interface, for one test. `answer` may return nothing to drop the line. */
export async function embeddingsServer(answer = embeddingsReply) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    requests.push({ path: request.url, headers: request.headers, body, at: Date.now() });
    const reply = await answer(body.input, requests.length);
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body ?? {}));
    else request.socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
