import { expect, test } from "vitest";
import { memoryStore } from "../../../adapters/storage/memory-store.js";
import { limits } from "../../../core/limits.js";
import { createEngine } from "../../../src/entries/index.js";

/** A message whose innermost value lies `levels` below it. */
function nested(levels, wrap) {
  let extra = "innermost";
  for (let level = 1; level < levels; level++) extra = wrap(extra);
  return { role: "user", content: "Where is the staging server?", extra };
}

test.each([
  ["arrays", (inner) => [inner]],
  ["objects without a prototype", (inner) => Object.assign(Object.create(null), { inner })],
])("a message of %s, nested as deeply as is accepted, can be read back", async (_, wrap) => {
  const engine = await createEngine();
  const session = engine.session("deep");
  await expect(session.record([nested(limits.nesting + 1, wrap)])).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });

  const message = nested(limits.nesting, wrap);
  await session.record([message]);
  expect(await session.read(1)).toEqual(message);
  expect(await session.search("staging")).toMatchObject([{ id: 1 }]);
  await engine.close();
});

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
