// The file store by itself, on generated messages of about 1 KB and 100 terms:
// `tsx --expose-gc test/bench/store.ts [messages]`.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileStore } from "../../adapters/storage/file-store.js";
import type { Connection } from "../../core/ports/store.js";

const total = Number(process.argv[2]) || 100_000;
const folder = mkdtempSync(join(tmpdir(), "tidemark-bench-"));

let seed = 1;
const random = () => {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
};
const vocabulary = Array.from({ length: 50_000 }, (_, rank) => `word${rank.toString(36)}`);
/** Zipf's law: a word's share falls with its rank. */
const word = () => vocabulary[Math.floor(vocabulary.length ** random()) - 1];
const texts = Array.from({ length: 5_000 }, () => Array.from({ length: 140 }, word));

function message(id: number) {
  const words = [...texts[Math.floor(random() * texts.length)], `id${seed}`];
  const terms = [...new Set(words)];
  return {
    row: { kind: "message", id, body: JSON.stringify({ role: "user", content: words.join(" ") }) },
    entry: { id, terms, payloads: terms.map(() => Math.floor(random() * 2 ** 24)) },
  };
}

async function nextAppend(store: Connection, id: string, count: number) {
  const [{ revision = 0, messages = 0 } = {}] = await store.list({ owner: "ada", id });
  const added = Array.from({ length: count }, (_, at) => message(messages + at + 1));
  const info = { owner: "ada", id, revision: revision + 1, messages: messages + count, createdAt: 0, updatedAt: 0 };
  const log = { kind: "log", id: info.revision, body: '{"events":[]}' };
  return { info, rows: [...added.map(({ row }) => row), log], index: added.map(({ entry }) => entry) };
}

/** Milliseconds of CPU time, which a busy machine disturbs less than the clock. */
async function cpu(work: () => Promise<unknown>) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const round = (value: number) => Number(value.toPrecision(3));

async function measure(messages: number, sessions: number) {
  const path = join(folder, `${messages}-${sessions}.db`);
  const store = await fileStore(path).open();
  const batch = Math.min(1000, Math.ceil(messages / sessions));
  let importMs = 0;
  let jsonBytes = 0;
  for (let done = 0; done < messages; done += batch) {
    const change = await nextAppend(store, `s${(done / batch) % sessions}`, batch);
    jsonBytes += sum(change.rows.map(({ body }) => body.length));
    importMs += await cpu(() => store.append(change));
  }
  const turns = [];
  for (let turn = 0; turn < 600; turn++) {
    const change = await nextAppend(store, "s0", 2);
    turns.push(await cpu(() => store.append(change)));
  }
  const queries = [];
  for (let query = 0; query < 100; query++) {
    const terms = Array.from({ length: 6 }, word);
    queries.push(await cpu(() => store.postings({ owner: "ada" }, terms)));
  }
  // Buffers are freed in the background, and the second collection waits for that.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  const allBytes = jsonBytes * (1 + (turns.length * 2) / messages);
  const closeMs = await cpu(() => store.close());
  return {
    messages,
    sessions,
    "import µs/message": round((importMs * 1000) / messages),
    "turn ms, median": round(median(turns)),
    "turn ms, mean": round(sum(turns) / turns.length),
    "6 terms ms": round(median(queries)),
    "close ms": round(closeMs),
    "file / JSON": round(statSync(path).size / allBytes),
    "memory / JSON": round((heapUsed + external) / allBytes),
  };
}

try {
  await measure(2000, 2);
  console.table([await measure(1000, 1), await measure(total, 1), await measure(total, 1000)]);
} finally {
  rmSync(folder, { recursive: true });
}
