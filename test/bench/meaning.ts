// LoCoMo's evidence in the top 10 by full text, by vectors and by their fusion, with Xenova/all-MiniLM-L6-v2.
// Usage: npm ci in test/e2e/embeddings, then tsx test/bench/meaning.ts <folder with locomo.json>
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { localEmbedder } from "../../adapters/models/local-embedder.js";
import { createEngine } from "../../src/entries/index.js";

/** The weights, the chunks' lead-in and the handling of speakers were chosen on this many conversations, and on no others. */
const TUNED_ON = 2;
const TOP = 10;

const conversations = JSON.parse(readFileSync(join(process.argv[2] ?? ".", "locomo.json"), "utf8"));
const load = async () => createRequire(new URL("../e2e/embeddings/", import.meta.url))("@huggingface/transformers");
const options = { contextWindow: 10_000_000, tools: ["lcm_grep"] };
const plain = await createEngine(options);
const fused = await createEngine({
  ...options,
  embedder: localEmbedder({ load }),
  embedding: { queryTimeoutMs: 60_000 },
  onEvent(event) {
    // A search that fell back to full text would be counted as fusion.
    if (event.type !== "warning") return;
    console.error(event.message);
    process.exit(1);
  },
});

const searched = async (session, query) => (await session.search(query, { limit: TOP })).map(({ id }) => id);

const arms = {
  "full text": (id, question) => searched(plain.session(id), question),
  async vectors(id, question) {
    // lcm_grep would require what stands in quotes, which session.search does not.
    const query = question.replace(/["“”„]/g, "");
    const { results } = JSON.parse(await fused.session(id).tools[0].execute({ query, mode: "semantic", limit: TOP }));
    return results.map(({ store_id }) => Number(store_id.slice(1)));
  },
  fusion: (id, question) => searched(fused.session(id), question),
};

const questions = [];
for (const [place, { sample_id: id, conversation, qa }] of conversations.entries()) {
  const turns = Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.slice(8) - b.slice(8))
    .flatMap((key) => conversation[key]);
  const messages = turns.map(({ speaker, text, blip_caption: photo }) => ({
    role: speaker === conversation.speaker_a ? "user" : "assistant",
    content: `${speaker}: ${text}${photo ? ` [photo: ${photo}]` : ""}`,
  }));
  for (const engine of [plain, fused]) await engine.session(id).prepare(messages);
  await fused.embed({ id });

  // Category 5 holds the questions that have no answer.
  for (const { question, evidence } of qa.filter(({ category }) => category !== 5)) {
    const gold = evidence.filter((name) => turns.some(({ dia_id }) => dia_id === name));
    if (gold.length === 0) continue;
    const shares = {};
    for (const [arm, search] of Object.entries(arms)) {
      const found = (await search(id, question)).map((number) => turns[number - 1].dia_id);
      shares[arm] = gold.filter((name) => found.includes(name)).length / gold.length;
    }
    questions.push({ isHeldOut: place >= TUNED_ON, shares });
  }
}
await Promise.all([plain.close(), fused.close()]);

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function row(chosen) {
  const gains = chosen.map(({ shares }) => shares.fusion - shares["full text"]);
  const gain = mean(gains);
  const error = Math.sqrt(mean(gains.map((each) => (each - gain) ** 2)) / (gains.length - 1));
  return {
    questions: chosen.length,
    ...Object.fromEntries(
      Object.keys(arms).map((arm) => [arm, percent(mean(chosen.map(({ shares }) => shares[arm])))]),
    ),
    "gain over full text": `${percent(gain)} ± ${percent(error)}`,
  };
}

console.table({
  "tuned on": row(questions.filter(({ isHeldOut }) => !isHeldOut)),
  "held out": row(questions.filter(({ isHeldOut }) => isHeldOut)),
  all: row(questions),
});
console.log("± is one standard error.");
