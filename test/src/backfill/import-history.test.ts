import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { importHistory } from "../../../src/backfill/import-history.js";
import { createEngine } from "../../../src/entries/index.js";
import { chat, hermesRows, hermesSession, jsonLines, scratch, sqliteOf } from "../../support/recordings.js";

const added = ({ sessions }) => sessions.map((session) => session.added);

test("an engine finds and continues what was imported, with its own times and title", async () => {
  const { put, path } = scratch();
  const messages = hermesRows([["user", "The shuttle sticks.", 0]]);
  const source = put("state.db", await sqliteOf({ sessions: [hermesSession], messages }));
  const options = { store: fileStore(path("archive.db")), owner: "weaver" };
  expect(added(await importHistory(source, { ...options, dryRun: true }))).toEqual([1]);
  expect(added(await importHistory(source, options))).toEqual([1]);
  expect(added(await importHistory(source, options))).toEqual([0]);

  const engine = await createEngine(options);
  expect(await engine.list()).toMatchObject([{ title: "Loom repairs", createdAt: new Date(1_741_000_000_500) }]);
  expect(await engine.session("new").search("shuttle", { scope: "all" })).toMatchObject([{ sessionId: "h-1", id: 1 }]);
  await engine.session("h-1").record([{ role: "user", content: "The shuttle sticks." }, chat[4]]);
  expect(await engine.list()).toMatchObject([{ messages: 2 }]);
  await engine.close();
});

test("a session that Hermes has compacted since the last run adds only what is new", async () => {
  const { put, path } = scratch();
  const turns = ["one", "two", "three", "four"].map((words, second) => ["user", words, second]);
  const later = [
    ...turns.map((turn) => [...turn, { active: 0, compacted: 1 }]),
    turns[0],
    ["user", "[CONTEXT SUMMARY] counting", 9],
    turns[3],
    ["user", "five", 10],
  ];
  for (const [rows, expected] of [
    [turns, 4],
    [later, 1],
  ]) {
    const source = put("state.db", await sqliteOf({ sessions: [hermesSession], messages: hermesRows(rows) }));
    expect(added(await importHistory(source, { store: fileStore(path("archive.db")) }))).toEqual([expected]);
  }
});

test("a long session reports progress, and repeats across its steps are kept", async () => {
  const { put, path } = scratch();
  const source = put("long.jsonl", jsonLines(Array(4_100).fill({ role: "user", content: "yes" })));
  const seen = new Set();
  const options = { store: fileStore(path("archive.db")), onProgress: (done, total) => seen.add(`${done}/${total}`) };
  expect(added(await importHistory(source, options))).toEqual([4_100]);
  expect([...seen]).toEqual(["2000/4100", "4000/4100", "4100/4100"]);
});

test("the privacy settings hold", async () => {
  const { put, path, folder } = scratch();
  put("keys.jsonl", jsonLines([{ role: "user", content: "Use password=marmalade-42 there." }]));
  put("cron-1.jsonl", jsonLines(chat));
  const store = fileStore(path("archive"));
  const report = await importHistory(folder, { store, redact: ["password_assignment"], ignoreSessions: ["cron-*"] });
  expect(report).toMatchObject({ sessions: [{ id: "keys", added: 1 }], skipped: [{ first: "cron-1" }] });
  expect(readFileSync(path("archive"), "latin1")).not.toContain("marmalade");
});

test("wrong arguments are refused before a store is made", async () => {
  const { put, path } = scratch();
  const [source, store] = [put("two.jsonl", jsonLines([{ messages: chat }, { messages: chat }])), fileStore(path("a"))];
  await expect(importHistory(source)).rejects.toThrow(/expected a store/);
  await expect(importHistory(source, { store, dryrun: true })).rejects.toThrow(/dryrun/);
  await expect(importHistory(source, { store, sessionId: "one" })).rejects.toThrow(/2 conversations/);
  expect(existsSync(path("a"))).toBe(false);
});
