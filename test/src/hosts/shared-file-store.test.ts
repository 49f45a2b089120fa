import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createEngine } from "../../../src/entries/index.js";
import { fileStore } from "../../../src/entries/node.js";
import { sharedFileStore } from "../../../src/hosts/shared-file-store.js";

const TIMING = { pollMs: 5, idleMs: 60_000, patienceMs: 30_000 };
const said = (...texts) => texts.map((content) => ({ role: "user", content }));

function newPath() {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-shared-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "archive.db");
}

async function open(store) {
  const engine = await createEngine({ store, owner: "ada" });
  onTestFinished(() => engine.close());
  return engine;
}

test("engines take turns at one file, also within one session", async () => {
  const path = newPath();
  const engines = await Promise.all([1, 2, 3].map(() => open(sharedFileStore(path, TIMING))));
  await Promise.all(engines.map((engine, at) => engine.session(`own-${at}`).record(said("heron"))));
  const texts = ["a", "b", "c", "d"];
  for (const at of texts.keys()) await engines[at % 3].session("common").record(said(...texts.slice(0, at + 1)));
  expect(await engines[1].session("common").search("heron", { scope: "all" })).toHaveLength(3);
  expect((await engines[2].list()).find(({ id }) => id === "common").messages).toBe(4);
});

test("an idle holder lets a plain writer in, and one that never lets go is named", async () => {
  const path = newPath();
  const shared = await open(sharedFileStore(path, { ...TIMING, idleMs: 20, patienceMs: 0 }));
  await shared.session("chat").record(said("heron"));
  const plain = await vi.waitFor(() => open(fileStore(path)), 20_000);
  await expect(shared.list()).rejects.toMatchObject({ code: "STORE_LOCKED" });
  await plain.close();
  expect(await shared.list()).toHaveLength(1);
});

test("the mark of a process that is gone holds nobody up for long", async () => {
  const path = newPath();
  writeFileSync(`${path}.wanted`, "");
  expect(await (await open(sharedFileStore(path, TIMING))).list()).toEqual([]);
});
