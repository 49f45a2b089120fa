import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { conformanceCases } from "../../adapters/storage/conformance.ts";
import { assertSameBytes } from "./support/expected.mjs";
import { newFolder } from "./support/scratch.mjs";
import { bundleWorker, startWorkerd } from "./support/workerd.mjs";

const classes = { Archive: "sqlite", KeyValue: "key-value" };
const bundle = await bundleWorker("app/wrangler.json");
const shared = await startWorkerd(bundle, { classes });
after(() => shared.kill());

const call = (runtime, path, ...args) => runtime.json(path, { method: "POST", body: JSON.stringify(args) });

test("a worker says what Node says, in memory, also in its first two requests at once", async () => {
  for (const said of await Promise.all([call(shared, "/worker"), call(shared, "/worker")])) assertSameBytes(said);
});

test("a Durable Object says what Node says", async () => {
  assertSameBytes(await call(shared, "/conversation/converse"));
});

test("so do both with nodejs_compat", async (t) => {
  const flags = ["nodejs_compat"];
  const runtime = await startWorkerd(await bundleWorker("app/wrangler.json", flags), { classes, flags });
  t.after(() => runtime.kill());
  for (const path of ["/worker", "/conversation/converse"]) assertSameBytes(await call(runtime, path));
});

for (const [at, { name }] of conformanceCases({ durable: true }).entries()) {
  test(`the Durable Object store ${name}`, async () => {
    assert.equal(await call(shared, `/case-${at}/conform`, name), "passed");
  });
}

test("a killed runtime keeps every turn, and a message above the value limit", async (t) => {
  const disk = newFolder();
  const messages = [
    { role: "user", content: `${"数据 log line 😀\n".repeat(250_000)}the needle is here` },
    { role: "assistant", content: "That is long." },
    { role: "user", content: "Go on." },
  ];
  const first = await startWorkerd(bundle, { classes, disk });
  t.after(() => first.kill());
  const before = await call(first, "/chat/session", "prepare", messages);
  await first.kill();

  const second = await startWorkerd(bundle, { classes, disk });
  t.after(() => second.kill());
  const session = (...args) => call(second, "/chat/session", ...args);
  assert.ok((await session("read", 1)).content === messages[0].content);
  assert.deepEqual(await session("read", 3), messages[2]);
  assert.equal((await session("search", "needle"))[0].id, 1);
  assert.deepEqual((await session("prepare", messages)).messages, before.messages);
  assert.equal(await session("read", 4), null);
});

test("deleting removes the rows, and leaves the object's own tables", async () => {
  assert.deepEqual(await call(shared, "/delete/deleteBesideOwnTable"), { hadRows: true, rows: 0, own: "mine" });
});

test("mistakes in the set-up are named", async () => {
  assert.match(await call(shared, "/mistake/refusal", true), /^INVALID_OPTION: .*ctx\.storage/);
  assert.match(await call(shared, "/key-value/refusal"), /^STORE_FAILED: .*new_sqlite_classes/);
});

test("the example compacts and searches", async (t) => {
  const example = await bundleWorker(".cache/examples/cloudflare/wrangler.json");
  const runtime = await startWorkerd(example, { classes: { Chat: "sqlite" } });
  t.after(() => runtime.kill());
  const turn = await runtime.json("/ferry", {
    method: "POST",
    body: readFileSync("../../../examples/conversation.json"),
  });
  assert.equal(turn.compaction.method, "brief");
  assert.match(JSON.stringify(await runtime.json("/ferry?q=locker+code")), /7391/);
  assert.deepEqual(await runtime.json("/other?q=locker+code"), []);
});
