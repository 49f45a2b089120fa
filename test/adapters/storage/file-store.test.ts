import fs from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { termHash } from "../../../adapters/storage/postings/term-hash.js";
import { loadSqlJs } from "../../../adapters/storage/sqlite/load-sql-js.js";
import { texts, turn } from "./conformance.js";
import { crashCopy, filesBeside, newPath } from "./folders.js";

const key = { owner: "ada", id: "one" };
const open = (path) => fileStore(path).open();
const follow = (path) => fileStore(path, { readOnly: true }).open();
const names = (path) => fs.readdirSync(dirname(path));

async function write(path, ...words) {
  const store = await open(path);
  let revision = (await texts(store, key)).length;
  for (const word of words) await store.append(turn(key, ++revision, word));
  return store;
}

async function closed(...words) {
  const path = newPath();
  await (await write(path, ...words)).close();
  return path;
}

async function crashed(path, ...words) {
  const store = await write(path, ...words);
  const copy = crashCopy(path);
  await store.close();
  return copy;
}

async function contents(path) {
  const store = await open(path);
  return texts(store, key).finally(store.close);
}

/** Changes a file as another SQLite program would. */
async function edit(path, sql) {
  const database = new (await loadSqlJs()).Database(fs.existsSync(path) ? fs.readFileSync(path) : undefined);
  database.exec(sql);
  fs.writeFileSync(path, database.export());
  database.close();
}

async function expectRefused(path, code, message) {
  const before = filesBeside(path);
  for (const opening of [open, follow]) {
    await expect(opening(path)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  }
  expect(filesBeside(path)).toEqual(before);
}

describe("the files", () => {
  test("are one SQLite database after close", async () => {
    const path = await closed("hello");
    expect(names(path)).toEqual(["chats.db"]);
    const database = new (await loadSqlJs()).Database(fs.readFileSync(path));
    const results = database.exec("PRAGMA integrity_check; SELECT body FROM tidemark_rows");
    expect(results.map(({ values }) => values)).toEqual([[["ok"]], [['"hello"']]]);
  });

  test.skipIf(process.platform === "win32")("are private, in folders made for them", async () => {
    const path = join(newPath(), "a b", "chats.db");
    const store = await write(pathToFileURL(path), "hello");
    const mode = (name) => fs.statSync(join(dirname(path), name)).mode & 0o777;
    expect([".", ...names(path)].map(mode)).toEqual([0o700, 0o600, 0o600, 0o600]);
    await store.close();
  });

  test("are rewritten only when the journal has outgrown the database", async () => {
    const path = await closed();
    const store = await open(path);
    const sizes = new Set();
    for (let revision = 1; revision <= 100; revision++) {
      await store.append({ ...turn(key, revision, "x".repeat(200_000)), index: [] });
      sizes.add(fs.statSync(path).size);
    }
    expect(sizes.size).toBe(4);
    expect(await contents(crashCopy(path))).toHaveLength(100);
    await store.close();
  });

  test("hold no unused room, though the database in memory keeps some between snapshots", async () => {
    const path = await closed();
    const store = await open(path);
    const large = "x".repeat(1_500_000);
    for (let revision = 1; revision <= 4; revision++) await store.append({ ...turn(key, revision, large), index: [] });
    expect(await store.check()).toEqual([]);
    await store.close();
    expect(fs.statSync(path).size).toBeLessThan(6_500_000);
    expect(await contents(path)).toEqual([large, large, large, large]);
  });

  test("hold nothing of a removed session, not even its terms' hashes", async () => {
    const path = newPath();
    const store = await open(path);
    const doomed = (at) => ({ owner: "ada", id: `doomed${at}` });
    for (let revision = 1; revision <= 150; revision++) {
      await store.append(turn(key, revision, `kept${revision} ${"k ".repeat((revision * 37) % 900)}`));
      await store.append(turn(doomed(revision % 50), Math.ceil(revision / 50), `doomed ${"d ".repeat(revision)}`));
      await store.put(key, [{ kind: "note", id: revision % 20, body: `"${"n".repeat((revision * 991) % 3000)}"` }]);
    }
    const hash = Buffer.from(termHash("doomed").toString(16).padStart(12, "0"), "hex").toString("latin1");
    const traces = () => ["doomed", hash].map((trace) => Object.values(filesBeside(path)).join().includes(trace));
    await store.reindex(doomed(0), []);
    await store.remove(doomed(1));
    expect(traces()).toEqual([true, true]);
    for (let at = 0; at < 50; at++) await store.remove(doomed(at));
    expect(traces()).toEqual([false, false]);
    expect(await contents(crashCopy(path))).toHaveLength(150);
    await store.close();
  });

  test("may start as an empty file, and be vacuumed by another program", async () => {
    const path = newPath();
    fs.writeFileSync(path, "");
    await (await write(path, "one")).close();
    await edit(path, "CREATE TABLE mine (a); VACUUM");
    expect(await contents(await crashed(path, "two"))).toEqual(["one", "two"]);
  });
});

describe("opening refuses, and leaves alone,", () => {
  test("a newer format", async () => {
    const path = await closed("one");
    await edit(path, "UPDATE tidemark_format SET version = 2");
    await expectRefused(path, "STORE_TOO_NEW", /format 2/);
  });

  test("another program's database, and a file that is none", async () => {
    const path = newPath();
    await edit(path, "CREATE TABLE customers (name)");
    await expectRefused(path, "STORE_DAMAGED", /not a tidemark store/);
    fs.writeFileSync(path, '[{"role":"user","content":"hello"}]');
    await expectRefused(path, "STORE_DAMAGED", /not a tidemark store/);
  });

  test("a database with one letter changed, or cut short", async () => {
    const path = await closed("pay 100");
    const sound = fs.readFileSync(path, "latin1");
    for (const damaged of [sound.replace("pay 100", "pay 900"), sound.slice(0, -16384), sound.slice(0, 50)]) {
      fs.writeFileSync(path, damaged, "latin1");
      await expectRefused(path, "STORE_DAMAGED", /damaged/);
    }
  });

  test("a damaged journal, and says how to keep what came before", async () => {
    const path = await crashed(newPath(), "one", "two", "three");
    const journal = fs.readFileSync(`${path}.journal`, "latin1");
    fs.writeFileSync(`${path}.journal`, journal.replace("two", "twa"));
    const offset = journal.lastIndexOf("\n", journal.indexOf("two")) + 1;
    await expectRefused(path, "STORE_DAMAGED", new RegExp(`from byte ${offset} on`));
    fs.truncateSync(`${path}.journal`, offset);
    expect(await contents(path)).toEqual(["one"]);
  });

  test("a journal beside an older database, another one, or none", async () => {
    const original = await closed("one");
    const backup = fs.readFileSync(original);
    await (await write(original, "two")).close();
    const path = await crashed(original, "three");
    for (const image of [backup, fs.readFileSync(await closed("uno", "dos"))]) {
      fs.writeFileSync(path, image);
      await expectRefused(path, "STORE_DAMAGED", /from another database file/);
    }
    fs.rmSync(path);
    await expectRefused(path, "STORE_DAMAGED", /missing or empty/);
  });

  test("a folder, a bad path and a misspelt option", async () => {
    await expect(open(dirname(newPath()))).rejects.toMatchObject({ code: "STORE_FAILED", message: /directory/ });
    for (const path of [undefined, "", new URL("https://example.com/a.db")]) {
      expect(() => fileStore(path)).toThrow("expected the path of a file");
    }
    expect(() => fileStore("a.db", { readonly: true })).toThrow('unknown option "readonly"');
    expect(() => fileStore("a.db", { readOnly: "no" })).toThrow("expected true or false");
  });
});

test("a torn last line and half a snapshot are cleared by the writer, and left by a reader", async () => {
  const path = await crashed(newPath(), "one", "two");
  fs.truncateSync(`${path}.journal`, fs.statSync(`${path}.journal`).size - 9);
  fs.writeFileSync(`${path}.tmp`, "SQLite form");
  const before = filesBeside(path);
  const reader = await follow(path);
  expect(await texts(reader, key)).toEqual(["one"]);
  expect(filesBeside(path)).toEqual(before);

  const copy = await crashed(path, "again");
  expect(names(copy)).toEqual(["chats.db", "chats.db.journal"]);
  expect([await contents(copy), await texts(reader, key)]).toEqual(Array(2).fill(["one", "again"]));
});

test.each([
  ["DELETE FROM tidemark_blocks", 'The search index of owner "ada" is damaged.'],
  ["UPDATE tidemark_sessions SET info = '{'", 'The record of session "one" (owner "ada") is damaged.'],
  ["DELETE FROM tidemark_sessions", "Rows belong to session number 1, which does not exist."],
  ["UPDATE tidemark_rows SET part = 1", 'Part of message 1 of session "one" (owner "ada") is missing.'],
])("check finds what %s did", async (sql, finding) => {
  const path = await closed("one");
  await edit(path, sql);
  expect(await (await follow(path)).check()).toEqual([finding]);
});

test("check reads the files again, and finds damage done since they were opened", async () => {
  const path = await closed("pay 100");
  const store = await write(path, "pay 200");
  for (const file of [path, `${path}.journal`]) {
    const sound = fs.readFileSync(file, "latin1");
    fs.writeFileSync(file, sound.replace("pay", "pax"), "latin1");
    expect(await store.check()).toEqual([expect.stringContaining("chats.db")]);
    fs.writeFileSync(file, sound, "latin1");
    expect(await store.check()).toEqual([]);
  }
  await store.close();
});

describe("the lock", () => {
  test.skipIf(process.platform === "win32")("refuses a second writer by any path, until the first closes", async () => {
    const path = newPath();
    const [link, folderLink] = [newPath(), newPath()];
    fs.symlinkSync(path, link);
    fs.symlinkSync(dirname(path), folderLink);
    const store = await write(link, "one");
    for (const alias of [path, link, join(folderLink, "chats.db")]) {
      await expect(open(alias)).rejects.toMatchObject({ code: "STORE_LOCKED" });
    }
    await store.close();
    expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
    expect(await contents(path)).toEqual(["one"]);
  });

  test("never goes to two writers that start together", async () => {
    const path = newPath();
    const results = await Promise.allSettled([1, 2, 3, 4].map(() => open(path)));
    const outcomes = results.map(({ status, reason }) => reason?.code ?? status).sort();
    expect(outcomes).toEqual(["STORE_LOCKED", "STORE_LOCKED", "STORE_LOCKED", "fulfilled"]);
    await results.find(({ value }) => value).value.close();
  });

  test("is not held by a claim whose process id belongs to a living process", async () => {
    const path = await closed("one");
    for (const pid of [process.pid, process.ppid]) fs.writeFileSync(`${path}.lock-${pid}-0123456789abcdef`, "");
    expect(await contents(path)).toEqual(["one"]);
    expect(names(path)).toEqual(["chats.db"]);
  });

  test("stops a writer that has lost it from touching the files", async () => {
    const path = newPath();
    const first = await write(path, "one");
    fs.rmSync(join(dirname(path), names(path).at(-1)));
    const second = await write(path, "two");
    await expect(first.append(turn(key, 2, "late"))).rejects.toMatchObject({ code: "STORE_LOCKED" });
    await expect(first.close()).rejects.toMatchObject({ code: "STORE_LOCKED" });
    expect(await contents(crashCopy(path))).toEqual(["one", "two"]);
    await second.close();
  });
});

test("a reader takes no writes, and creates nothing", async () => {
  const path = newPath();
  await expect(follow(join(path, "below.db"))).rejects.toMatchObject({ code: "STORE_NOT_FOUND" });
  expect(names(path)).toEqual([]);
  const reader = await follow(await closed("one"));
  for (const writing of [
    reader.append(turn(key, 2)),
    reader.put(key, []),
    reader.remove(key),
    reader.reindex(key, []),
  ]) {
    await expect(writing).rejects.toMatchObject({ code: "STORE_READ_ONLY" });
  }
});

test("close waits for writes under way, can be repeated, and ends the connection", async () => {
  const path = newPath();
  const store = await open(path);
  expect(await Promise.all([store.append(turn(key, 1)), store.close(), store.close()])).toEqual([
    true,
    undefined,
    undefined,
  ]);
  await expect(store.list({})).rejects.toThrow("is closed");
  expect(await contents(path)).toEqual(["hello"]);
});
