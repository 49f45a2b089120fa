// CPU time of indexing and of search. Usage: tsx test/bench/search.ts [folder of recorded sessions]
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { indexMessage } from "../../core/recall/index-entry.js";
import { parseQuery } from "../../core/recall/parse-query.js";
import { engineOn } from "../../src/engine/create-engine.js";
import { openRuntime } from "../../src/engine/runtime.js";

const MESSAGES = 100_000;
const HUGE = 20_000_000;

async function cpuMs(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1_000;
}
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(2);
const index = (text) => indexMessage({ id: 1, role: "user", parts: [{ type: "text", text }] }, () => undefined);

/** The files' text without JSON's escapes, or else the project's own source. */
const folder = process.argv[2] ?? "core";
const corpus = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(jsonl?|ts)$/.test(name))
  .map((name) => readFileSync(join(folder, name), "utf8").replace(/\\[nt"]/g, " "))
  .join("\n");
const piece = (n, size) => corpus.slice((n * 7_919) % (corpus.length - size)).slice(0, size);

const kilobytes = Array.from({ length: 10_000 }, (_, n) => piece(n, 1_024));
const rounds = [];
for (let round = 0; round < 5; round++) rounds.push((await cpuMs(() => kilobytes.forEach(index))) / 10);
console.log(`index 1 KB: ${median(rounds)} µs`);

const noise = createHash("shake256", { outputLength: HUGE * 0.75 }).digest();
const lines = {
  prose: () => corpus.repeat(Math.ceil(HUGE / corpus.length)),
  base64: () => noise.toString("base64"),
  "wrapped base64": () => noise.toString("base64").replace(/.{76}/g, "$&\n"),
  hex: () => noise.toString("hex"),
  ...Object.fromEntries(
    ["a", "aB", "a.", "a/", "数", "数\u0301", " "].map((unit) => [`"${unit}"`, () => unit.repeat(HUGE)]),
  ),
};
for (const [name, make] of Object.entries(lines)) {
  const text = make();
  const [small, large] = [
    await cpuMs(() => index(text.slice(0, HUGE / 10))),
    await cpuMs(() => index(text.slice(0, HUGE))),
  ];
  console.log(`index ${name}: 2 MB ${small.toFixed(0)} ms, 20 MB ${large.toFixed(0)} ms`);
}

const runtime = await openRuntime({});
const session = engineOn(runtime).session("bench");
await session.record(
  Array.from({ length: MESSAGES }, (_, n) => ({ role: n % 2 ? "assistant" : "user", content: piece(n, 300) })),
);
const [searches, fetches] = [[], []];
for (let n = 0; n < 200; n++) {
  const query = (piece(n * 31, 400).match(/[a-z]{4,}/gi) ?? []).slice(1, 4).join(" ");
  const terms = parseQuery(query).right.terms.map(({ term }) => term);
  searches.push(await cpuMs(() => session.search(query)));
  fetches.push(await cpuMs(() => runtime.store.postings({ owner: "", id: "bench" }, terms)));
}
console.log(`top 10 of ${MESSAGES}: ${median(searches)} ms, of which the postings take ${median(fetches)} ms`);
await runtime.close();
