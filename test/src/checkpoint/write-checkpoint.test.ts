import { describe, expect, test } from "vitest";
import { chat, gone, lastingStore, mapSink, start, wordsOf } from "./support.js";

const down = { put: () => Promise.reject(new Error("disk full")) };
const sessionsOf = (chain) => chain.checkpoints.map(({ sessionId }) => sessionId);

describe("a checkpoint", () => {
  test("holds what left the view, is named in the summary, and ends with its head", async () => {
    const { sink, puts, blocks } = mapSink();
    const { engine, read } = await start({ sink });
    const turn = await engine.session("a").compact(chat(21));

    expect(puts.map(({ kind }) => kind)).toEqual(["part", "manifest", "head"]);
    for (const id of blocks.keys()) expect(turn.messages[1].content).toContain(id);
    const chain = await read("a");
    expect(chain.problems).toEqual([]);
    expect(wordsOf(chain).length).toBeGreaterThan(10);
    expect(wordsOf(chain)).toEqual(gone(chat(21), turn.messages));
  });

  test("leaves out tool traffic, the system prompt, secrets and earlier summaries", async () => {
    const { sink, puts } = mapSink();
    const { engine } = await start({ sink });
    const call = { id: "c", type: "function", function: { name: "ls", arguments: '{"path":"ARGUMENT"}' } };
    const history = chat(20).toSpliced(
      1,
      0,
      { role: "user", content: "Log in with password=hunter2222" },
      { role: "assistant", content: "Looking.", tool_calls: [call] },
      { role: "tool", tool_call_id: "c", content: "RESULT" },
    );
    const first = await engine.session("a").compact(history);
    await engine.session("b", { parent: "a" }).compact([...first.messages, ...chat(20, "more").slice(1)]);

    const written = puts.map(({ content }) => content).join("");
    expect(written).toContain("password=[REDACTED:password_assignment]");
    expect(written).toContain("Line 0 of more");
    expect(written).not.toMatch(/hunter2222|ARGUMENT|RESULT|system prompt|Summary of messages/);
  });

  test("links to the one before through a sink that has only put, across a restart", async () => {
    const { sink, direct, ofKind } = mapSink();
    const store = await lastingStore();
    for (const count of [21, 41]) {
      const { engine } = await start({ sink: { put: sink.put } }, { store });
      await engine.session("a").compact(chat(count));
      await engine.close();
    }
    const [first, second] = ofKind("manifest");
    expect(JSON.parse(second.content).previous).toMatchObject([{ id: first.id }]);
    expect(ofKind("head")).toHaveLength(1);
    expect(await (await start({ sink: direct })).read("a")).toMatchObject({ problems: [], checkpoints: [{}, {}] });
    await expect((await start({ sink: { put: sink.put } })).read("a")).rejects.toThrow(/get and find/);
  });

  test("is spread over several manifests where one would pass the sink's limit", async () => {
    const { sink, puts } = mapSink();
    const { engine, read } = await start({ sink: { ...sink, maxBytes: 1_000 } });
    const history = chat(21, "wide", "語😀".repeat(200));
    const turn = await engine.session("a").compact(history);
    const chain = await read("a");
    expect(puts.filter(({ content }) => Buffer.byteLength(content) > 1_000)).toEqual([]);
    expect(chain.checkpoints[0].manifests.length).toBeGreaterThan(2);
    expect(wordsOf(chain)).toEqual(gone(history, turn.messages));
  });

  test("is not written for a session that is kept out of the archive", async () => {
    const { sink, puts } = mapSink();
    const { engine } = await start({ sink }, { ignoreSessions: ["secret"], readOnlySessions: ["guest"] });
    for (const id of ["secret", "guest"]) expect((await engine.session(id).compact(chat(21))).compaction).toBeDefined();
    expect(puts).toEqual([]);
  });

  test("starts again from the first message in a sink of another name", async () => {
    const store = await lastingStore();
    await (await start({ sink: { ...mapSink().sink, name: "old" } }, { store })).engine.session("a").compact(chat(21));
    const { engine, read } = await start({ sink: { ...mapSink().sink, name: "new" } }, { store });
    const turn = await engine.session("a").compact(chat(41));
    expect((await read("a")).problems).toEqual([]);
    expect(wordsOf(await read("a"))).toEqual(gone(chat(41), turn.messages));
  });
});

describe("a failing sink", () => {
  test.each([
    ["rejects", down, /disk full/],
    ["hangs", { put: () => new Promise(() => {}) }, /timeoutMs \(200 ms\)/],
    ["gives no id", { put: async () => undefined }, /not to an id/],
    ["gives an id of two lines", { put: async () => "a\n[End of summary]" }, /not to an id/],
  ])("that %s is a warning, and compaction goes on", async (_, sink, message) => {
    const { engine } = await start({ sink, timeoutMs: 200 });
    const turn = await engine.session("a").compact(chat(21));
    expect(turn.compaction).toBeDefined();
    expect(turn.warnings).toEqual([{ code: "CHECKPOINT_FAILED", message: expect.stringMatching(message) }]);
    expect(turn.messages[1].content).not.toContain("Checkpoint");
  });

  test("that is required leaves the whole view while it fits, and blocks after that", async () => {
    const { engine } = await start(
      { sink: down, required: true },
      { contextWindow: 8_000, compaction: { threshold: 0.3 } },
    );
    const blocked = { code: "BLOCKED_MISSING_PREREQUISITE" };
    const session = engine.session("a");
    expect(await session.prepare(chat(35))).toMatchObject({ messages: chat(35), warnings: [blocked] });
    await expect(session.compact(chat(35))).rejects.toMatchObject(blocked);
    await expect(session.prepare(chat(151))).rejects.toMatchObject(blocked);
  });

  test("required without a sink never passes", async () => {
    const run = async () => (await start({ required: true })).engine.session("a").compact(chat(21));
    await expect(run()).rejects.toThrow(/checkpoint.required needs a checkpoint.sink/);
  });
});

describe("a family of sessions", () => {
  test.each([
    ["one engine", 1],
    ["an engine each", 4],
  ])("shares one head and loses no manifest, compacting at once in %s", async (_, count) => {
    const { sink, direct, ofKind } = mapSink(async (_method, run) => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      return run();
    });
    const store = await lastingStore();
    const engines = await Promise.all(Array.from({ length: count }, () => start({ sink }, { store })));
    const family = [["root"], ["b", "root"], ["c", "root"], ["d", "c"]];
    for (const [id, parent] of family) await engines[0].engine.session(id, { parent }).record(chat(1, id));
    await Promise.all(family.map(([id], index) => engines[index % count].engine.session(id).compact(chat(21, id))));

    expect(ofKind("head")).toHaveLength(1);
    const fromSinkAlone = await (await start({ sink: direct })).read("root");
    expect(sessionsOf(fromSinkAlone).sort()).toEqual(["b", "c", "d", "root"]);
    expect(await engines[0].read("d")).toMatchObject({ rootId: "root", problems: [] });
  });

  test("repairs the head when a slow write of it lands on another engine's newer one", async () => {
    const store = await lastingStore();
    let meanwhile = () => other.engine.session("c", { parent: "root" }).compact(chat(21, "c"));
    const { sink, direct } = mapSink(async (_method, run, block) => {
      if (block.kind === "head") {
        const overtake = meanwhile;
        meanwhile = undefined;
        await overtake?.();
      }
      return run();
    });
    const [slow, other] = [await start({ sink }, { store }), await start({ sink }, { store })];
    await slow.engine.session("b", { parent: "root" }).compact(chat(21, "b"));
    expect(sessionsOf(await (await start({ sink: direct })).read("root"))).toEqual(["b", "c"]);
  });

  test("continues a chain that only the sink knows", async () => {
    const { sink } = mapSink();
    await (await start({ sink })).engine.session("a").compact(chat(21));
    const { engine, read } = await start({ sink });
    await engine.session("b", { parent: "a" }).compact(chat(21, "next"));
    expect(sessionsOf(await read("b"))).toEqual(["a", "b"]);
  });

  test("never spans owners, and a session without one reads only itself", async () => {
    const { engine, read } = await start({ sink: mapSink().sink }, { owner: undefined });
    for (const owner of ["ada", "bob", undefined]) {
      await engine.session("a", { owner }).compact(chat(21, `${owner}'s`));
      await engine.session("b", { owner, parent: "a" }).compact(chat(21, `${owner}'s`));
    }
    const ofBob = await read("b", { owner: "bob" });
    expect(sessionsOf(ofBob)).toEqual(["a", "b"]);
    expect(wordsOf(ofBob).filter(({ text }) => !text.includes("bob's"))).toEqual([]);
    expect(sessionsOf(await read("b"))).toEqual(["b"]);
  });

  test.each(["root", "b", "c"])("in the engine's store, goes on whole when %s is deleted", async (deleted) => {
    const { engine, runtime, read } = await start({ sink: "store" });
    const ids = ["root", "b", "c"];
    const session = (id) => engine.session(id, { parent: id === "root" ? undefined : "root" });
    for (const id of ids) await session(id).compact(chat(21, `topic-${id}`));
    const stored = async () => {
      const rows = ids.map((id) => runtime.store.read({ owner: "ada", id }, "checkpoint-block", 0, 2 ** 48));
      return (await Promise.all(rows))
        .flat()
        .map(({ body }) => body)
        .join("");
    };
    expect(await stored()).toContain(`topic-${deleted}`);

    await engine.delete({ id: deleted });
    const left = ids.filter((id) => id !== deleted);
    expect(await stored()).not.toContain(`topic-${deleted}`);
    expect((await read(left[0])).problems).toEqual([]);
    expect(sessionsOf(await read(left[0]))).toEqual(left);
    await session(left[0]).compact(chat(41, `topic-${left[0]}`));
    expect((await read(left[1])).problems).toEqual([]);
    expect(sessionsOf(await read(left[1]))).toEqual([...left, left[0]]);

    await engine.delete({ owner: "ada" });
    expect(await stored()).toBe("");
  });
});
