import assert from "node:assert/strict";
import { after, test } from "node:test";
import { buildSync } from "esbuild";
import { conformanceCases } from "../../adapters/storage/conformance.ts";
import { serve, startChromium } from "./support/chromium.mjs";
import { newFolder } from "./support/scratch.mjs";

const url = `${await serve({ after }, ".")}/app/plain.html`;
const browser = await startChromium();
after(() => browser.kill());

/** A tab with an `engine` on the named store, and the functions of app/tab.js. */
async function openTab(t, name, from = browser, address = url) {
  const page = await from.open(address);
  t.after(() => from === browser && page.close());
  await start(page, name);
  return page;
}
const start = (page, name) => page.evaluate(async (name) => (await import("/app/tab.js")).start(name), name);

buildSync({ entryPoints: ["../../adapters/storage/conformance.ts"], format: "esm", outdir: ".cache" });
const suite = await browser.open(url);
for (const { name } of conformanceCases({ durable: true })) {
  test(`the IndexedDB store ${name}`, () =>
    suite.evaluate(async (name) => {
      const { conformanceCases } = await import("/.cache/conformance.js");
      const { run } = conformanceCases({ durable: true }).find((each) => each.name === name);
      await run(tidemark.indexedDbStore(name));

      // Again with calls dealt out to two connections in turn, so that each must see what the other wrote.
      const store = tidemark.indexedDbStore(`${name}, twice`);
      let calls = 0;
      await run({
        async open() {
          const both = [await store.open(), await store.open()];
          const dealt = Object.keys(both[0]).map((call) => [call, (...args) => both[calls++ % 2][call](...args)]);
          return { ...Object.fromEntries(dealt), close: () => Promise.all(both.map((each) => each.close())) };
        },
      });
    }, name));
}

test("a reload keeps every turn, with no call to close", async (t) => {
  const page = await openTab(t, "reload");
  await page.evaluate(() => say("chat", "the locker code is 7391"));
  await page.reload();
  await start(page, "reload");
  assert.deepEqual(await page.evaluate(() => texts("chat")), ["the locker code is 7391"]);
  assert.equal((await page.evaluate(() => engine.session("chat").search("locker")))[0].id, 1);
});

test("a browser that is killed while it writes keeps all that it acknowledged", async (t) => {
  const profile = newFolder();
  let acknowledged = 0;
  // Each turn is about 300 kB, so snapshots fall among them.
  for (const turns of [3, 12, 5, 0]) {
    const mortal = await startChromium(profile);
    t.after(() => mortal.kill());
    const page = await openTab(t, "kill", mortal);
    const kept = await page.evaluate(async () => (await engine.list()).map(({ id }) => Number(id)));
    assert.ok(kept.length >= acknowledged, `${kept.length} kept of ${acknowledged}`);
    const read = (ids) => Promise.all(ids.map(async (id) => (await texts(`${id}`)).join() === noise(id, 300_000)));
    assert.deepEqual(await page.evaluate(read, [...kept.keys()]), Array(kept.length).fill(true));
    assert.deepEqual(await page.evaluate(() => damage("kill")), []);
    if (turns === 0) return assert.ok((await page.evaluate(() => saved("kill"))).snapshots > 0);

    await page.exposeFunction("acknowledge", (count) => {
      acknowledged = count;
      if (count === kept.length + turns) mortal.kill();
    });
    const writing = page.evaluate(async (first) => {
      for (let id = first; ; id++) await say(`${id}`, noise(id, 300_000)).then(() => void acknowledge(id + 1));
    }, kept.length);
    await assert.rejects(writing, /closed|crashed/);
    await mortal.kill();
  }
});

test("tabs that write at once lose and double nothing, and go on when one closes", async (t) => {
  const tabs = [await openTab(t, "tabs"), await openTab(t, "tabs"), await openTab(t, "tabs")];
  const history = Array.from({ length: 15 }, (_, at) => ({ role: at % 2 ? "assistant" : "user", content: `n${at}` }));
  const write = async ([tab, history]) => {
    for (const at of history.keys()) {
      await say(`own ${tab}`, `${at} ${noise(at, 100_000)}`);
      await engine.session("shared").record(history.slice(0, at + 1));
    }
  };
  await Promise.all(tabs.map((page, tab) => page.evaluate(write, [tab, history])));
  await tabs[0].close();
  await tabs[1].evaluate(() => say("own 0", "taken over"));

  const last = tabs[2];
  const starts = (id) => last.evaluate(async (id) => (await texts(id)).map((text) => text.split(" ")[0]), id);
  const numbers = [...history.keys()].map(String);
  assert.deepEqual(await starts("own 0"), [...numbers, "taken"]);
  assert.deepEqual(await starts("own 1"), numbers);
  assert.deepEqual(
    await starts("shared"),
    history.map(({ content }) => content),
  );
  assert.ok((await last.evaluate(() => saved("tabs"))).snapshots > 0);
  assert.deepEqual(await last.evaluate(() => damage("tabs")), []);
});

/** A tab on an origin of its own, with a quota of 2 MB. */
async function openCrampedTab(t) {
  const origin = await serve(t, ".");
  const control = await browser.context.newCDPSession(suite);
  const setQuota = (quotaSize) => control.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
  await setQuota(2_000_000);
  return { page: await openTab(t, "quota", browser, `${origin}/app/plain.html`), setQuota };
}

test("a full quota refuses the turn, keeps the rest, and takes the turn once there is room", async (t) => {
  const { page, setQuota } = await openCrampedTab(t);
  const { stored, refusal } = await page.evaluate(async () => {
    for (let stored = 0; stored < 100; stored++) {
      const error = await say("chat", noise(stored, 200_000)).catch((thrown) => thrown);
      if (error) return { stored, refusal: `${error.code} ${error.cause?.name}: ${error.message}` };
    }
  });
  assert.match(refusal, /^STORE_FAILED QuotaExceededError: .*out of room/);
  assert.ok(stored > 0);
  const countSound = async () => (await texts("chat")).filter((text, at) => text === noise(at, 200_000)).length;
  assert.equal(await page.evaluate(countSound), stored);

  await setQuota(100_000_000);
  await page.evaluate((stored) => say("chat", noise(stored, 200_000)), stored);
  await page.reload();
  await start(page, "quota");
  assert.equal(await page.evaluate(countSound), stored + 1);
});

test("a full store can be emptied by deleting sessions", async (t) => {
  const { page } = await openCrampedTab(t);
  const outcomes = await page.evaluate(async () => {
    let stored = 0;
    const fits = () =>
      say(`${stored}`, noise(stored, 200_000)).then(
        () => true,
        () => false,
      );
    while (stored < 100 && (await fits())) stored++;
    const deletions = [];
    for (let id = 0; id < stored; id++) deletions.push(await engine.delete({ id: `${id}` }).catch(String));
    return { first: deletions[0], last: deletions.at(-1), fits: await fits() };
  });
  assert.match(outcomes.first, /deleted the session but still holds its bytes/);
  assert.deepEqual([outcomes.last, outcomes.fits], [undefined, true]);
});

test("deleting a session removes it from the records, and from other tabs", async (t) => {
  const [first, second] = [await openTab(t, "delete"), await openTab(t, "delete")];
  await first.evaluate(() => say("gone", "swordfish").then(() => say("kept", "marlin")));
  assert.deepEqual(await second.evaluate(() => texts("gone")), ["swordfish"]);
  const holds = async (word) => (await saved("delete")).text.includes(word);
  assert.equal(await first.evaluate(holds, "swordfish"), true);

  await first.evaluate(() => engine.delete({ id: "gone" }));
  assert.deepEqual([await first.evaluate(holds, "swordfish"), await first.evaluate(holds, "marlin")], [false, true]);
  assert.deepEqual(await second.evaluate(() => engine.session("gone").search("swordfish")), []);
  await second.evaluate(() => say("gone", "anew"));
  assert.deepEqual(await first.evaluate(() => texts("gone")), ["anew"]);
});

test("a database that is deleted, newer or damaged is named as that", async (t) => {
  const page = await openTab(t, "faults");
  const outcomes = await page.evaluate(async () => {
    const failure = (promise) => promise.then(String, ({ code, message }) => `${code}: ${message}`);
    const open = (name) => tidemark.createEngine({ store: tidemark.indexedDbStore(name) });
    for (const text of ["one", "two", "three"]) await say("chat", text);
    const database = await resultOf(indexedDB.open("tidemark:faults"));
    await resultOf(database.transaction("log", "readwrite").objectStore("log").delete(2));
    database.close();
    const damaged = await failure(open("faults"));

    await resultOf(indexedDB.deleteDatabase("tidemark:faults"));
    const deleted = await failure(say("chat", "four"));
    await resultOf(indexedDB.open("tidemark:newer", 2));
    return { damaged, deleted, newer: await failure(open("newer")) };
  });
  assert.match(outcomes.damaged, /^STORE_DAMAGED: .*missing/);
  assert.match(outcomes.deleted, /^STORE_FAILED: .*deleted/);
  assert.match(outcomes.newer, /^STORE_TOO_NEW: /);
});
