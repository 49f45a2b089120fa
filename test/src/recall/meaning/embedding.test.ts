import { describe, expect, it, vi } from "vitest";
import { topicEmbedder, topicVector } from "../../../support/embeddings.js";
import { lastingStore } from "../../../support/engines.js";
import { call, chat, exchange, filler, open, user } from "../../tools/support.js";
import { codes, down, hold, settle, setUp, story, untilEmbedded } from "./support.js";

const KEY = { owner: "ada", id: "main" };
const vectorRows = async (store) => (await store.connection).read(KEY, "message-vectors", 1, 1e6);
const best = async (session, query) => (await session.search(query))[0]?.id;

/** A store with a session that was written without an embedder. */
async function archived(messages = story()) {
  const store = lastingStore();
  await (await open({ store, owner: "ada" })).session("main").record(messages);
  return store;
}

describe("in the background", () => {
  it("embeds each message once, as the session grows", async () => {
    const { session, embedder } = await setUp();
    const messages = story();
    for (const count of [1, 5, 16, 17, 46]) {
      await session.prepare(messages.slice(0, count));
      await untilEmbedded(session, count);
    }
    expect(embedder.sent.document).toHaveLength(46);
    expect(await best(session, "automobile")).toBe(45);
  });

  it("lets turns finish and the engine close while the embedder hangs", async () => {
    const { engine, session, embedder, warnings } = await setUp();
    const { reached } = hold(embedder);
    await session.prepare(filler(2));
    const { signal } = await reached;
    expect((await session.prepare(filler(4))).messages).toHaveLength(4);
    await engine.close();
    await settle();
    expect([signal.aborted, warnings]).toEqual([true, []]);
  });

  it("warns of a failure, pauses for longer each time, and catches up", async () => {
    const { session, embedder, warnings, clock } = await setUp();
    embedder.before = vi.fn(down);
    const turnAfter = async (ms, count) => {
      clock.now += ms;
      expect((await session.prepare(filler(count))).warnings).toEqual([]);
      await settle();
    };
    await turnAfter(0, 1);
    await vi.waitFor(() =>
      expect(warnings).toMatchObject([{ code: "EMBEDDING_FAILED", sessionId: "main", owner: "ada" }]),
    );
    await turnAfter(4_000, 2);
    await turnAfter(1_000, 3);
    await vi.waitFor(() => expect(warnings).toHaveLength(2));
    await turnAfter(9_000, 4);
    expect(embedder.before).toHaveBeenCalledTimes(2);
    embedder.before = async () => {};
    await turnAfter(1_000, 5);
    await untilEmbedded(session, 5);
  });

  it.each([[[]], [[[1, Number.NaN]]], [[[]]], [[null]], [undefined]])(
    "stores nothing of the answer %j",
    async (answer) => {
      const store = lastingStore();
      const { session, warnings } = await setUp({ store, embedder: { model: "m", embed: async () => answer } });
      await session.record([user("hello")]);
      await vi.waitFor(() => expect(warnings[0].message).toContain("lists of finite numbers"));
      expect(await vectorRows(store)).toEqual([]);
    },
  );

  it("sends no secret, no recall echo and nothing of sessions that are kept out", async () => {
    const options = { redact: ["password_assignment"], ignoreSessions: ["cron"], readOnlySessions: ["audit"] };
    const { engine, session, embedder } = await setUp(options);
    for (const id of ["cron", "audit"]) await engine.session(id).record([user("hidden dog")]);
    await session.record([
      user("password = hunter2hunter2"),
      ...exchange("c1", "lcm_grep", { query: "echo" }, "echoed"),
    ]);
    await engine.embed();
    await session.search("is password = hunter2hunter2 right");
    await engine.session("cron").search("hidden");
    expect([embedder.sent.document.length, embedder.sent.query.length]).toEqual([1, 1]);
    expect(JSON.stringify(embedder.sent)).not.toMatch(/hunter2|echo|hidden/);
  });

  it.each(["this engine", "another process"])("does not write back a session that %s deleted", async (who) => {
    const store = lastingStore();
    const { engine, session, embedder, warnings } = await setUp({ store });
    const { reached, release } = hold(embedder);
    await session.record(story());
    await reached;
    await (who === "this engine" ? engine : await open({ store })).delete(KEY);
    release();
    await settle();
    expect([await vectorRows(store), await engine.list(), warnings]).toEqual([[], [], []]);
  });

  it("forgets cached vectors when another process makes the session anew", async () => {
    const store = lastingStore();
    const [reader, writer] = [await setUp({ store }), await setUp({ store })];
    await writer.session.record(story());
    await writer.engine.embed();
    expect(await best(reader.session, "canine")).toBe(3);
    await writer.engine.delete(KEY);
    await writer.session.record([...filler(6), ...story()]);
    await writer.engine.embed();
    expect(await best(reader.session, "canine")).toBe(9);
  });
});

describe("backfill", () => {
  it("shows progress, and resumes where it was stopped", async () => {
    const store = await archived(story(194));
    const [first, second] = [await setUp({ store }), await setUp({ store })];
    const stop = new AbortController();
    const stopped = first.engine.embed({ signal: stop.signal, onProgress: () => stop.abort() });
    await expect(stopped).rejects.toMatchObject({ code: "ABORTED" });
    const seen = [];
    expect(await second.engine.embed({ onProgress: ({ done }) => seen.push(done) })).toEqual({
      done: 200,
      total: 200,
      added: 136,
    });
    expect([seen, second.embedder.sent.document.length]).toEqual([[128, 192, 200], 136]);
    expect((await second.engine.embed()).added).toBe(0);
  });

  it("stores about a byte and a third for each dimension", async () => {
    const store = await archived();
    const vector = (text) => Array.from({ length: 384 }, (_, at) => Math.sin(at * text.length));
    await (await setUp({ store, embedder: topicEmbedder({ vector }) })).engine.embed();
    expect((await vectorRows(store)).reduce((sum, { body }) => sum + body.length, 0) / 46).toBeLessThan(384 * 1.4);
  });

  it("mends a damaged block", async () => {
    const store = await archived();
    const { engine, session, warnings } = await setUp({ store });
    await engine.embed();
    await (await store.connection).put(KEY, [{ kind: "message-vectors", id: 1, body: "{" }]);
    expect(await best(session, "automobile")).toBe(45);
    expect(warnings[0].message).toContain("16 of 46 messages have no vectors");
    expect((await engine.embed()).added).toBe(16);
    expect(await best(session, "canine")).toBe(3);
  });

  it("keeps to the owner or the session that is named, also one without words", async () => {
    const store = await archived(chat("…", "?"));
    await (await open({ store })).session("other", { owner: "bob" }).record(filler(3));
    const { engine } = await setUp({ store });
    expect(await engine.embed({ id: "main" })).toEqual({ done: 2, total: 2, added: 2 });
    expect(await engine.embed({ owner: "bob" })).toEqual({ done: 3, total: 3, added: 3 });
    expect(await engine.embed()).toEqual({ done: 5, total: 5, added: 0 });
    await expect(engine.embed({ id: "other" })).rejects.toMatchObject({ code: "NOT_FOUND" });
  });

  it("rejects without an embedder, with one that is down, and when the engine closes", async () => {
    await expect((await open()).embed()).rejects.toThrow("needs an engine with an embedder");
    const { engine, embedder } = await setUp({ store: await archived() });
    embedder.before = down;
    await expect(engine.embed()).rejects.toMatchObject({ code: "EMBEDDER_FAILED" });
    const { reached } = hold(embedder);
    const rejected = expect(engine.embed()).rejects.toMatchObject({ code: "CLOSED" });
    await reached;
    await Promise.all([engine.close(), rejected]);
  });
});

it.each([
  ["name", { model: "other", vector: (text) => topicVector(text).reverse() }],
  ["length", { vector: (text) => [0, ...topicVector(text)] }],
])("never compares with the vectors of a model of another %s, and replaces them", async (_, changed) => {
  const store = await archived();
  await (await setUp({ store })).engine.embed();
  const { session, warnings } = await setUp({ store, embedder: topicEmbedder(changed) });
  expect(await call(session, "lcm_recall", { query: "canine" })).toEqual({
    results: [],
    note: expect.stringContaining("No message has vectors from this model"),
  });
  await session.record([...story(), user("One more thing.")]);
  await untilEmbedded(session, 47);
  expect([await best(session, "canine"), codes(warnings)]).toEqual([3, ["EMBEDDER_CHANGED"]]);
});
