import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../../core/limits.js";
import { createFetch } from "../../src/entries/fetch.js";
import { createEngine } from "../../src/entries/index.js";
import { fileStore, importHistory } from "../../src/entries/node.js";

/** A message whose innermost value lies `levels` below it. */
function nested(levels, wrap) {
  let extra = "innermost";
  for (let level = 1; level < levels; level++) extra = wrap(extra);
  return { role: "user", content: "Where is the staging server?", extra };
}

test.each([
  ["arrays", (inner) => [inner]],
  ["objects without a prototype", (inner) => Object.assign(Object.create(null), { inner })],
])("a message of %s, nested as deeply as is accepted, can be read back and imported", async (_, wrap) => {
  const engine = await createEngine();
  const session = engine.session("deep");
  await expect(session.record([nested(limits.nesting + 1, wrap)])).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });

  const message = nested(limits.nesting, wrap);
  await session.record([message]);
  expect(await session.read(1)).toEqual(message);
  expect(await session.search("staging")).toMatchObject([{ id: 1 }]);

  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [file, path] = [join(folder, "deep.jsonl"), join(folder, "chats.db")];
  for await (const line of session.export()) writeFileSync(file, `${line}\n`, { flag: "a" });
  await engine.close();
  await importHistory(file, { store: fileStore(path) });
  const restored = await createEngine({ store: fileStore(path) });
  expect(await restored.session("deep").read(1)).toEqual(message);
  await restored.close();
});

test("a request is archived if its message is at the limit, and refused if it is past it", async () => {
  const engine = await createEngine({ contextWindow: 8_000 });
  const session = engine.session("deep");
  const send = createFetch(session, { fetch: async () => Response.json({}) });
  const post = (message) =>
    send("http://models.test/v1/chat/completions", { method: "POST", body: JSON.stringify({ messages: [message] }) });

  const message = nested(limits.nesting, (inner) => [inner]);
  await post(message);
  expect(await session.read(1)).toEqual(message);
  const refusal = await post(nested(limits.nesting + 1, (inner) => [inner]));
  expect(await refusal.json()).toMatchObject({ error: { code: "LIMIT_EXCEEDED" } });
  await engine.close();
});
