import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fileStore } from "../../../adapters/storage/file-store.js";
import { chat, gone, start, wordsOf } from "../../src/checkpoint/support.js";

test("checkpoints in a file store are read back read-only, and their bytes leave with their session", async () => {
  const folder = await mkdtemp(join(tmpdir(), "tidemark-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "chats.db");
  const bytes = async () => {
    const files = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isFile());
    return (await Promise.all(files.map(({ name }) => readFile(join(folder, name), "latin1")))).join("");
  };

  const writer = await start({ sink: "store", required: true }, { store: fileStore(path) });
  const turn = await writer.engine.session("child", { parent: "root" }).compact(chat(21, "walruses"));
  const reader = await start({}, { store: fileStore(path, { readOnly: true }) });
  const chain = await reader.read("child");
  await reader.engine.close();
  expect(chain).toMatchObject({ rootId: "root", problems: [] });
  expect(wordsOf(chain)).toEqual(gone(chat(21, "walruses"), turn.messages));
  expect(await bytes()).toContain("[#2 user, ");

  await writer.engine.delete({ id: "child" });
  await writer.engine.close();
  expect(await bytes()).not.toMatch(/walruses|\[#2 user, |tidemark-manifest/);
});
