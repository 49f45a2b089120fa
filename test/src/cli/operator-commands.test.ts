import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderSink } from "../../../adapters/sinks/folder-sink.js";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { chat, claudeCode, jsonLines } from "../../support/recordings.js";
import { run, workspace } from "./run.js";

const has = (words) => expect.stringContaining(words);
const long = Array.from({ length: 60 }, (_, index) => ({
  role: index % 2 ? "assistant" : "user",
  content: `Buoy ${index + 1} is moored. ${"The tide runs north here. ".repeat(10)}`,
}));
const compacted = (engine) => engine.session("buoys", { owner: "pilot" }).compact(long);

test("opener: of a session as the library writes it, and of a file", async () => {
  const { agent, cli, put } = workspace();
  const expected = await agent(async (engine) => {
    await engine.session("ferry").record(chat);
    return engine.session("ferry").opener();
  });
  expect((await cli("opener")).out).toBe(`${expected}\n`);
  expect((await run(["opener", put("kiln.jsonl", jsonLines(claudeCode))])).out).toMatch(/Kiln limit.*cc-1.*1260/s);
});

test("status and inspect tell what the agent did, and nothing of what was said", async () => {
  const { agent, cli, json } = workspace();
  await agent(compacted);
  expect(await json("status")).toMatchObject([{ session_id: "buoys", messages: 60, compactions: 1 }]);
  expect((await cli("status")).out).toMatch(/buoys +60 .* of 100,000 tokens/);
  expect((await cli("status", "buoys")).out).toMatch(/^context window +100,000$/m);
  const inspection = await json("inspect", "--limit", "2");
  expect(inspection).toMatchObject({ compactions: [{ method: "brief" }], tail: [{}, { store_id: "#60" }] });
  expect(JSON.stringify(inspection)).not.toContain("moored");
});

test("doctor finds a lost index, and --repair brings search back", async () => {
  const { agent, cli, json, db } = workspace();
  await agent((engine) => engine.session("ferry").record(chat));
  expect(await cli("doctor")).toMatchObject({ code: 0, out: has("healthy") });
  const store = await fileStore(db).open();
  await store.reindex({ owner: "", id: "ferry" }, []);
  await store.close();
  expect(await cli("doctor")).toMatchObject({ code: 1, out: has("INDEX_OUT_OF_STEP in ferry") });
  expect(await json("search", "berth")).toEqual([]);
  expect((await cli("doctor", "--repair")).code).toBe(0);
  expect(await json("search", "berth")).toMatchObject([{ id: 4 }]);
});

test("checkpoints in the archive give back the exact wording", async () => {
  const { agent, cli, json } = workspace();
  await agent(compacted, { checkpoint: { sink: "store" } });
  expect((await json("checkpoints")).checkpoints[0].messages[1]).toMatchObject({
    id: 2,
    text: has(long[1].content.trim()),
  });
  expect((await cli("checkpoints", "--text")).out).toMatch(/\[#2 assistant\]\nBuoy 2 is moored.*The chain verifies/s);
});

test("checkpoints in a folder verify with or without the archive, until a part is altered", async () => {
  const { agent, cli, path } = workspace();
  const folder = path("blocks");
  await agent(compacted, { checkpoint: { sink: folderSink(folder) } });
  const alone = (...more) => run(["checkpoints", "buoys", "--folder", folder, ...more]);
  expect(await cli("checkpoints")).toMatchObject({ code: 1, err: has("--folder") });
  expect(await alone()).toMatchObject({ code: 1, err: has("--owner") });
  expect(await alone("--owner", "pilot")).toMatchObject({ code: 0, out: has("verifies") });

  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replace("Buoy 2 ", "Buoy 9 "));
  }
  expect(await cli("checkpoints", "--folder", folder)).toMatchObject({ code: 1, out: has("BLOCK_ALTERED") });
});
