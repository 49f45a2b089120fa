import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { createEngine } from "../../../src/entries/index.js";
import { fileStore } from "../../../src/entries/node.js";
import { lastingStore } from "../../support/engines.js";
import { assistant, user } from "../../support/messages.js";
import { openHost } from "./host.js";

const DAY = 86_400_000;

it("writes counts and the model to the store, and no word of the chat", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-counts-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = fileStore(join(folder, "counts.db"));
  const host = await openHost({ archive: false, store, notices: { delivery: "model" } }, { title: "Odessa plan" });
  await host.fillTo(0.7, "Odessa");
  await host.say("Odessa again", { model: "pilot-7", system: "Odessa", tools: [{ name: "Odessa" }] });
  await host.session.record(host.history);
  await host.engine.close();

  const bytes = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join("");
  expect(host.levels).toEqual([1]);
  expect(bytes).toContain("pilot-7");
  expect(bytes).not.toMatch(/odessa|harbour|mooring|Noted/i);

  const connection = await store.open();
  const texts = new Set();
  for (const { body } of await connection.read({ owner: "ann", id: "chat" }, "log", 1, 999))
    for (const [, text] of body.matchAll(/[:[,]"([^"]*)"(?!:)/g)) texts.add(text);
  await connection.close();
  expect(texts).toEqual(new Set(["window", "en", "pilot-7"]));
});

it("prunes counts after 30 days, and never an archived session", async () => {
  let day = 0;
  const options = { store: lastingStore(), contextWindow: 1_000, owner: "ann", now: () => day * DAY };
  const [archiving, counting] = [await createEngine(options), await createEngine({ ...options, archive: false })];
  const ids = async () => (await counting.list()).map(({ id }) => id).sort();
  for (const id of ["archived", "both"]) await archiving.session(id).record([user("Keep me.")]);
  for (const id of ["old", "both", "recent"]) await counting.session(id).prepare([user("Hello")]);

  day = 29;
  await counting.session("recent").prepare([user("Hello"), assistant("Hi"), user("Again")]);
  expect(await ids()).toEqual(["archived", "both", "old", "recent"]);
  day = 31;
  await counting.session("new").prepare([user("Hello")]);
  expect(await ids()).toEqual(["archived", "both", "new", "recent"]);
  await archiving.session("both").record([user("Keep me."), assistant("Kept.")]);
  expect(await archiving.session("both").read(2)).toEqual(assistant("Kept."));

  await counting.delete({ owner: "ann" });
  expect(await ids()).toEqual([]);
});

it("returns the host's own messages, however many", async () => {
  const host = await openHost({ archive: false });
  const { messages, compaction } = await host.fillTo(1.2);
  expect(compaction).toBeUndefined();
  expect(messages.map((message) => host.history.indexOf(message))).toEqual([...host.history.keys()].slice(0, -1));
});

it("measures against Hermes' compaction point under its rule", async () => {
  const host = await openHost({ archive: false, compaction: { rule: "hermes" } });
  const { fill, notice } = await host.fillTo(0.7);
  expect(fill.ratio).toBe(fill.tokens / 8_500);
  expect(notice.text).toContain("of the way to");
});

it("has no tools, and refuses what needs an archive", async () => {
  const { session } = await openHost({ archive: false });
  expect(session.tools).toEqual([]);
  for (const method of ["compact", "search", "read", "pin", "unpin", "opener"]) {
    await expect(session[method](1)).rejects.toMatchObject({
      code: "NO_ARCHIVE",
      message: expect.stringContaining(method),
    });
  }
  await expect(session.observe({ tokens: 5 })).rejects.toMatchObject({ code: "INVALID_USAGE" });
});
