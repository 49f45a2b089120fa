import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { chat, gone, lastingStore, mapSink, start, wordsOf } from "./support.js";

const TIMEOUT_MS = 5_000;
const FAULTS = ["fail", "lose the reply", "hang", "abort"];
const emptyStore = await lastingStore();

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => vi.useRealTimers());

/** Compacts once cleanly, once with `fault` at sink call `at`, and again. False if there was no such call. */
async function survives({ fault, required, putOnly, restart, more }, at) {
  const controller = new AbortController();
  let calls = Number.NEGATIVE_INFINITY;
  let lost: unknown;
  const { sink, direct, puts } = mapSink(async (method, run, input) => {
    if (calls++ !== at) return run();
    if (fault === "lose the reply") {
      await run();
      if (method === "put") lost = input;
    }
    if (fault === "hang") vi.advanceTimersByTime(TIMEOUT_MS);
    if (fault === "abort") controller.abort();
    return fault === "hang" || fault === "abort" ? new Promise(() => {}) : Promise.reject(new Error("no answer"));
  });
  const store = await lastingStore();
  const settings = { sink: putOnly ? { put: sink.put } : sink, required, partChars: 2_000, timeoutMs: TIMEOUT_MS };
  const fromSinkAlone = async () => (await start({ sink: direct }, { store: emptyStore })).read("a");
  let { engine } = await start(settings, { store });
  await engine.session("a").compact(chat(5));
  const history = chat(15);
  const before = await engine.session("a").prepare(history);

  calls = 0;
  const outcome = await engine
    .session("a")
    .compact(history, { signal: controller.signal })
    .catch((error) => error);
  if (calls <= at) return false;
  calls = Number.NEGATIVE_INFINITY;

  if (fault === "abort" || required) {
    expect(outcome.code).toBe(fault === "abort" ? "ABORTED" : "BLOCKED_MISSING_PREREQUISITE");
    expect((await engine.session("a").prepare(history)).messages).toEqual(before.messages);
  } else {
    expect(outcome).toMatchObject({ compaction: {}, warnings: [{ code: "CHECKPOINT_FAILED" }] });
  }
  expect(await Promise.all(history.map((_, index) => engine.session("a").read(index + 1)))).toEqual(history);
  expect((await fromSinkAlone()).problems).toEqual([]);

  if (restart) {
    await engine.close();
    ({ engine } = await start({ ...settings, partChars: 3_000 }, { store }));
  }
  // Where compaction went on regardless, only new messages give the next one something to do.
  const longer = chat(15 + (outcome.compaction ? 10 : 0) + 2 * more);
  const turn = await engine.session("a").compact(longer);
  const chain = await fromSinkAlone();
  expect(turn.warnings).toEqual([]);
  expect(turn.messages[1].content).toContain(`head ${chain.head}`);
  expect(chain.problems).toEqual([]);
  expect(wordsOf(chain)).toEqual(gone(longer, turn.messages));
  expect(puts.at(-1).kind).toBe("head");

  // A sink that cannot be asked gets the one unconfirmed block again, byte for byte.
  const repeated = puts.filter((block, index) =>
    puts
      .slice(0, index)
      .some(({ title, content }) => title === block.title && (block.kind !== "head" || content === block.content)),
  );
  expect(repeated).toEqual(putOnly && lost && repeated.length > 0 ? [lost] : []);
  const parts = puts.filter(({ kind }) => kind === "part");
  expect(new Set(parts.map(({ title }) => title)).size).toBe(chain.checkpoints.flatMap((each) => each.parts).length);
  return true;
}

test.each(FAULTS.flatMap((fault) => [true, false].map((required) => ({ fault, required }))))(
  "view, archive and chain stay right when each sink call in turn meets: $fault, required: $required",
  async (given) => {
    const setups = fc.record({ putOnly: fc.boolean(), restart: fc.boolean(), more: fc.nat(6) });
    const property = fc.asyncProperty(setups, async (setup) => {
      let at = 0;
      while (await survives({ ...given, ...setup }, at)) at++;
      expect(at).toBeGreaterThanOrEqual(setup.putOnly ? 4 : 8);
    });
    const examples = [[{ putOnly: false, restart: true, more: 5 }], [{ putOnly: true, restart: true, more: 0 }]];
    await fc.assert(property, { numRuns: 3, examples });
  },
);
