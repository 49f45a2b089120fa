import { describe, expect, test } from "vitest";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { memoryStore } from "../../../adapters/storage/memory-store.js";
import { connectDriver } from "../../../adapters/storage/sqlite/connect.js";
import { loadSqlJs } from "../../../adapters/storage/sqlite/load-sql-js.js";
import { SqlJsDriver } from "../../../adapters/storage/sqlite/sql-js-driver.js";
import { conformanceCases } from "./conformance.js";
import { newPath } from "./folders.js";

/** Holds the shared SQL to what a Durable Object allows. */
const restrictedStore = () => ({
  async open() {
    const driver = SqlJsDriver.open(await loadSqlJs(), "The store");
    const query = (sql, ...values) => {
      if (/PRAGMA|BEGIN|SAVEPOINT|VACUUM|VIRTUAL/.test(sql) || values.length > 100) throw new Error(`Refused: ${sql}`);
      if (values.some((value) => value?.length && Buffer.byteLength(value) > 2_000_000)) throw new Error("Too large");
      return driver.query(sql, ...values);
    };
    return connectDriver("The store", { query, transaction: (work) => driver.transaction(work) }, () => driver.close());
  },
});

/** Writes through the writer and reads through a reader, which sees only what reached the files. */
const followedStore = (path) => ({
  async open() {
    const writer = await fileStore(path).open();
    const { read, list, postings, check, close } = await fileStore(path, { readOnly: true }).open();
    return { ...writer, read, list, postings, check, close: () => close().then(writer.close) };
  },
});

describe.each([
  ["in memory", memoryStore, false],
  ["within the limits of a Durable Object", restrictedStore, false],
  ["in a file", () => fileStore(newPath()), true],
  ["in a file, seen by a reader", () => followedStore(newPath()), true],
])("a store %s", (_, create, durable) => {
  for (const { name, run } of conformanceCases({ durable })) test(name, () => run(create()));
});

test("the suite fails a store that reads across owners", async () => {
  const leaky = {
    async open() {
      const store = await memoryStore().open();
      return { ...store, postings: (scope, terms) => store.postings({ ...scope, owner: "ada" }, terms) };
    },
  };
  const { run } = conformanceCases({ durable: false }).find(({ name }) => name.includes("within the scope only"));
  await expect(run(leaky)).rejects.toThrow("Wrong result");
});
