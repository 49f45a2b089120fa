import { appendFile, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderSink } from "../../../adapters/sinks/folder-sink.js";
import { chat, gone, start, wordsOf } from "../../src/checkpoint/support.js";

async function scratch() {
  const base = await mkdtemp(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rm(base, { recursive: true }));
  return { base, folder: join(base, "checkpoints") };
}

test("a folder alone gives the wording back, whatever the session's id, and shows an edited file", async () => {
  const { base, folder } = await scratch();
  const id = "../team/chat: 1?";
  const history = chat(21, "odd", "\uFEFF😀 é\r\n".repeat(80));
  const { engine } = await start({ sink: folderSink(folder), partChars: 1_000, required: true });
  const turn = await engine.session(id).compact(history);
  expect(await readdir(base)).toEqual(["checkpoints"]);
  for (const name of await readdir(folder)) expect(name).toMatch(/^[\da-f]{24}\.txt$/);

  const { read } = await start({ sink: folderSink(folder) });
  const chain = await read(id);
  expect(chain.problems).toEqual([]);
  expect(wordsOf(chain)).toEqual(gone(history, turn.messages));

  const [part] = chain.checkpoints[0].parts;
  await appendFile(join(folder, `${part}.txt`), "!");
  expect((await read(id)).problems).toMatchObject([{ code: "BLOCK_ALTERED", block: part }]);
});

test("an id never leads out of the folder, and an aborted write leaves nothing", async () => {
  const { base, folder } = await scratch();
  await writeFile(join(base, "beside.txt"), "private");
  const sink = folderSink(folder);
  expect(await sink.get("../beside")).toBeUndefined();
  await expect(sink.put({ title: "t", content: "c" }, AbortSignal.abort())).rejects.toThrow(/abort/);
  expect(await readdir(folder)).toEqual([]);
});

test("a path that is not a folder is reported", async () => {
  const { folder } = await scratch();
  await writeFile(folder, "a file");
  const { engine } = await start({ sink: folderSink(folder) });
  expect((await engine.session("a").compact(chat(21))).warnings[0].message).toContain(folder);
  expect(() => folderSink("")).toThrow(/expected the path of a folder/);
});
