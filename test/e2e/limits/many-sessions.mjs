import assert from "node:assert/strict";
import { createEngine } from "../../../dist/index.js";

const engine = await createEngine({ contextWindow: 16_000 });
const sessionOf = (n) => engine.session(`chat-${n}`, { owner: `user-${n % 100}` });
const messageOf = (n) => ({ role: "user", content: `Ticket ${n % 50}: ${"the printer is on fire. ".repeat(20)}` });

/** The database is in buffers, which the heap does not count. */
async function heapAfter(first, end) {
  for (let n = first; n < end; n++) await sessionOf(n).prepare([messageOf(n)]);
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const early = await heapAfter(0, 2_000);
const growth = (await heapAfter(2_000, 10_000)) - early;
console.log(`8,000 more sessions: ${growth} bytes`);
assert(growth < 8_000 * 150, "Each session leaves something behind.");

await sessionOf(0).prepare([messageOf(0)]);
assert.deepEqual([await sessionOf(0).read(1), await sessionOf(0).read(2)], [messageOf(0), undefined]);
await engine.close();
console.log("done");
