import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { publicApi } from "./public-api.js";
import { ferry, openSample, photo } from "./sample-store.js";

test("the public API holds all that was ever released, and nothing that its fixture lacks", async () => {
  expect(await publicApi()).toEqual(readFileSync("test/fixtures/public-api.txt", "utf8").trimEnd().split("\n"));
});

test("a store in format 1, with its journal, opens whole and carries on", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync("test/fixtures/format-1", folder, { recursive: true });
  const sample = await openSample(join(folder, "chats.db"));
  const run = async (name, args) =>
    JSON.parse(await sample.ferry.tools.find((tool) => tool.name === name).execute(args));

  for (const [index, message] of ferry.entries()) expect(await sample.ferry.read(index + 1)).toStrictEqual(message);
  for (const [index, message] of photo.entries()) expect(await sample.photo.read(index + 1)).toStrictEqual(message);
  for (const [query, id] of [
    ["tide_7", 18],
    ["Fähre", 2],
    ["潮汐", 2],
  ])
    expect((await sample.ferry.search(query))[0].id).toBe(id);
  expect(await run("lcm_doctor", {})).toMatchObject({ healthy: true, findings: [] });
  expect(await sample.ferry.checkpoints()).toMatchObject({ problems: [] });
  expect(JSON.stringify(await sample.ferry.checkpoints())).toContain("Die Fähre heißt Möwe.");

  const view = JSON.parse(readFileSync(join(folder, "view.json"), "utf8"));
  for (const input of [ferry, view])
    expect(JSON.stringify((await sample.ferry.prepare(input)).messages)).toBe(JSON.stringify(view));
  await sample.photo.record(photo, { format: "anthropic" });
  expect(await sample.photo.read(photo.length + 1)).toBeUndefined();
  expect(await sample.engine.list({ owner: "ann" })).toMatchObject([
    { id: "ferry", title: "Sailings", messages: ferry.length },
  ]);

  const more = [
    { role: "assistant", content: "The tables are in. ".repeat(150) },
    { role: "user", content: "Now the fares." },
  ];
  const next = await sample.ferry.compact([...view, ...more], { contextWindow: 8_000 });
  expect(next.compaction).toBeDefined();
  expect(next.messages[1].content).toMatch(/Never schedule a sailing before 6:15.*Pinned tool message \(#4\)/s);
  await sample.engine.close();
});
