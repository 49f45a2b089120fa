import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createEngine } from "tidemark";
import { fileStore, localEmbedder } from "tidemark/node";

const FACTS = [
  ["We adopted a golden retriever puppy last spring.", "which pet dog lives there"],
  ["The payment gateway rejects cards that have expired.", "checkout billing failure"],
  ["My flight to Lisbon leaves at dawn on Thursday.", "airplane trip, Portugal"],
  ["Postgres ran out of disk during the nightly vacuum.", "database storage full"],
  ["Peanuts give me a dangerous rash.", "food allergy"],
];
const messages = FACTS.flatMap(([fact]) => [
  { role: "user", content: fact },
  { role: "assistant", content: "Noted." },
]).concat(
  ["INV-2040", "INV-2041", "INV-2042"].map((name) => ({ role: "user", content: `Invoice ${name} is overdue.` })),
);

const options = { contextWindow: 100_000, tools: "all", owner: "ada" };
const withModel = (store) =>
  createEngine({ ...options, store, embedder: localEmbedder(), embedding: { queryTimeoutMs: 120_000 } });
const call = async (session, name, args) =>
  JSON.parse(await session.tools.find((tool) => tool.name === name).execute(args));

test("the real model finds what full text cannot, after a backfill and a restart", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "archive.db");

  const plain = await createEngine({ ...options, store: fileStore(path) });
  await plain.session("chat").record(messages);
  for (const [, query] of FACTS) assert.deepEqual(await plain.session("chat").search(query), []);
  await plain.close();

  const writer = await withModel(fileStore(path));
  assert.deepEqual(await writer.embed(), { done: 13, total: 13, added: 13 });
  await writer.close();

  const reader = await withModel(fileStore(path, { readOnly: true }));
  t.after(() => reader.close());
  const session = reader.session("chat");
  for (const [fact, query] of FACTS) {
    assert.equal((await session.search(query))[0].snippet, fact);
    assert.equal((await call(session, "lcm_grep", { query, mode: "semantic" })).results[0].snippet, fact);
    assert.equal((await call(session, "lcm_recall", { query })).results[0].snippet, fact);
  }
  assert.equal((await session.search("is invoice INV-2041 late?"))[0].id, 12);
});

test("CommonJS loads the model too", async () => {
  const embedder = createRequire(import.meta.url)("tidemark/node").localEmbedder();
  const [vector] = await embedder.embed(["hello"], { purpose: "query", signal: new AbortController().signal });
  assert.equal(vector.length, 384);
});
