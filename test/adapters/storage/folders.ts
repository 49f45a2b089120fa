import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A path for a store, in a folder of its own that goes when the test ends. */
export function newPath() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tidemark-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "chats.db");
}

/** A copy of an open store's files: what a crash at this moment would leave. */
export function crashCopy(path) {
  const copy = newPath();
  cpSync(dirname(path), dirname(copy), { recursive: true, filter: (file) => !basename(file).includes(".lock-") });
  return copy;
}

/** The content of every file beside the store, by name. */
export const filesBeside = (path) =>
  Object.fromEntries(
    readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name), "latin1")]),
  );
