import { expect, test } from "vitest";
import { memoryStore } from "../../../adapters/storage/memory-store.js";
import { createEngine } from "../../../src/entries/index.js";

test.each(["log", "compaction", "message"])("an unreadable %s row is reported as damage", async (kind) => {
  const store = await memoryStore().open();
  const options = { contextWindow: 8_000, store: { open: async () => store } };
  const history = Array.from({ length: 41 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Step ${index}: ${"the parcel is on its way ".repeat(10)}`,
  }));
  await (await createEngine(options)).session("torn").compact(history);
  await store.put({ owner: "", id: "torn" }, [{ kind, id: 1, body: '{"half' }]);

  const engine = await createEngine(options);
  const session = engine.session("torn");
  await expect(kind === "message" ? session.read(1) : session.prepare(history)).rejects.toMatchObject({
    code: "STORE_DAMAGED",
    message: expect.stringContaining(`The ${kind} row 1 of session "torn" is unreadable`),
  });
  await engine.close();
});
