// Makes each call that changes a file fail in turn, and looks at what a crash just before it would have left.
import { expect, test, vi } from "vitest";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { Tables } from "../../../adapters/storage/sqlite/tables.js";
import { texts, turn } from "./conformance.js";
import { crashCopy, filesBeside, newPath } from "./folders.js";

const disk = vi.hoisted(() => ({ before: undefined }));
const watched = vi.hoisted(() => (module, names) => {
  const watch =
    (name) =>
    (...args) => {
      if (!String(args[0]).includes(".lock-")) disk.before?.();
      return module[name](...args);
    };
  return { ...module, ...Object.fromEntries(names.map((name) => [name, watch(name)])) };
});
vi.mock("node:fs", async (original) => watched(await original(), ["writeFileSync", "fdatasync", "ftruncateSync"]));
vi.mock("node:fs/promises", async (original) => watched(await original(), ["open", "rename", "rm"]));

const key = { owner: "ada", id: "one" };
const doomed = { owner: "ada", id: "doomed" };

async function contents(path) {
  const store = await fileStore(path).open();
  return texts(store, key).finally(store.close);
}

/** Writes, removes and closes, trying each step a second time if it fails. */
async function work(path, before) {
  const store = await fileStore(path).open();
  const acknowledged = [];
  const retry = (step) =>
    step().catch(async (error) => {
      expect(error.code).toBe("STORE_FAILED");
      expect(await texts(store, key)).toEqual(acknowledged);
      return step();
    });
  const say = async (word) => {
    expect(await retry(() => store.append(turn(key, acknowledged.length + 1, word)))).toBe(true);
    acknowledged.push(word);
  };
  disk.before = () => before([...acknowledged]);
  await say("one");
  await retry(() => store.append(turn(doomed, 1)));
  await retry(() => store.remove(doomed));
  expect(Object.values(filesBeside(path)).join()).not.toContain("doomed");
  await say("two");
  await store.close().catch((error) => expect(error.message).toContain("has lost nothing"));
  disk.before = undefined;
}

test("a crash before any step keeps what was acknowledged, and a removal whole or not at all", async () => {
  const path = newPath();
  const crashes = [];
  await work(path, (acknowledged) => crashes.push({ copy: crashCopy(path), acknowledged }));
  expect(crashes.length).toBeGreaterThan(20);
  for (const { copy, acknowledged } of crashes) {
    const reader = await fileStore(copy, { readOnly: true }).open();
    const [seen, listed] = [await texts(reader, key), await reader.list(doomed)];
    expect(seen).toEqual(["one", "two"].slice(0, Math.max(seen.length, acknowledged.length)));
    const writer = await fileStore(copy).open();
    expect(await texts(writer, key)).toEqual(seen);
    expect(Object.values(filesBeside(copy)).join().includes("doomed")).toBe(listed.length > 0);
    await Promise.all([reader.close(), writer.close()]);
  }
});

test("a failure at any step is reported, loses nothing, and can be tried again", async () => {
  for (let failing = 1, steps = 1; failing <= steps; failing++) {
    const path = newPath();
    steps = 0;
    await work(path, () => {
      if (++steps === failing) throw new Error("ENOSPC: no space left on device");
    });
    expect(await contents(path)).toEqual(["one", "two"]);
  }
});

test("a change that was journaled but could not be applied does not come back", async () => {
  const path = newPath();
  const store = await fileStore(path).open();
  vi.spyOn(Tables.prototype, "apply").mockImplementationOnce(() => {
    throw new Error("out of memory");
  });
  await expect(store.append(turn(key, 1, "failed"))).rejects.toMatchObject({ code: "STORE_FAILED" });
  expect(await contents(crashCopy(path))).toEqual([]);
  await store.close();
});
