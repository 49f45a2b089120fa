import { expect, onTestFinished, test } from "vitest";
import { ctxSink } from "../../../adapters/sinks/ctx-sink.js";
import { chat, gone, start, wordsOf } from "../../src/checkpoint/support.js";
import { ctxServer } from "./ctx-server.js";

async function connected(options = {}, settings = {}) {
  const server = await ctxServer(options);
  onTestFinished(server.close);
  return { ...server, ...(await start({ sink: ctxSink(server.client), required: true, ...settings })) };
}

test.each([false, true])("writes a chain within the byte limit and reads it back (staged: %s)", async (stages) => {
  const { engine, read, blocks, calls } = await connected({ stages });
  const id = "123e4567-e89b-12d3-a456-426614174000";
  const history = chat(41, "wide", "語".repeat(1_500));
  await engine.session(id).compact(history.slice(0, 22));
  const turn = await engine.session(id).compact(history);

  const chain = await read(id);
  expect(chain).toMatchObject({ problems: [], checkpoints: [{}, {}] });
  expect(chain.checkpoints[0].parts.length).toBeGreaterThan(1);
  expect(wordsOf(chain)).toEqual(gone(history, turn.messages));
  expect(blocks.get(chain.head).title).toContain(id);
  expect(turn.messages[1].content).toContain(chain.head);
  expect(calls.includes("confirm")).toBe(stages);
  for (const block of blocks.values()) {
    expect(block).toMatchObject({ category: "compaction-checkpoints", sensitivity: "internal", type: "checkpoint" });
  }

  blocks.delete(chain.checkpoints[0].parts[1]);
  expect((await read(id)).problems).toMatchObject([{ code: "BLOCK_MISSING", block: chain.checkpoints[0].parts[1] }]);
});

test("takes the id from the end of a reply, also when nothing changed", async () => {
  const { client, blocks } = await connected();
  const title = "x (id: 123e4567-e89b-12d3-a456-426614174000)";
  const block = { kind: "part", title, content: "text", category: "a (b)", sensitivity: "personal" };
  const put = () => ctxSink(client).put(block, new AbortController().signal);
  const ids = [await put(), await put()];
  expect(ids).toEqual([...blocks.keys(), ...blocks.keys()]);
});

test("does not store a block again after the reply to confirm was lost", async () => {
  const { engine, faults, calls } = await connected({ stages: true });
  faults.lostConfirms = 1;
  await expect(engine.session("a").compact(chat(21))).rejects.toThrow(/"confirm" with "connection reset"/);
  await engine.session("a").compact(chat(21));
  expect(calls.filter((name) => name === "store")).toHaveLength(3);
});

test("waits out the rate limit", async () => {
  const { engine, faults, calls } = await connected();
  faults.rateLimited = 1;
  expect((await engine.session("a").compact(chat(21))).compaction).toBeDefined();
  expect(calls.filter((name) => name === "store")).toHaveLength(4);
});

test("stops waiting when the time is up", async () => {
  const { engine, faults } = await connected({}, { timeoutMs: 200 });
  faults.rateLimited = Number.POSITIVE_INFINITY;
  await expect(engine.session("a").compact(chat(21))).rejects.toThrow(/timeoutMs/);
});

test("passes a refusal on in the server's words", async () => {
  const { engine } = await connected({}, { category: "c".repeat(101) });
  await expect(engine.session("a").compact(chat(21))).rejects.toThrow(/Category exceeds 100 characters/);
  expect(() => ctxSink("https://ctx.example")).toThrow(/expected an MCP client/);
});
