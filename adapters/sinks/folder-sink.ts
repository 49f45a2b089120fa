import { randomUUID } from "node:crypto";
import { mkdir, open, readFile, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { CheckpointSink } from "../../core/ports/checkpoint.js";
import { showValue } from "../../core/problem.js";
import { hashText } from "../../core/transcript/fingerprint.js";
import { TidemarkError } from "../tidemark-error.js";

/** An id is the hash of a title, and nothing else ever becomes a file name. */
const ID = /^[\da-f]{24}$/;

/** Keeps each block as the file `<id>.txt` in a folder, which is made at the first write. */
export function folderSink(path: string): CheckpointSink {
  if (typeof path !== "string" || path === "") {
    throw new TidemarkError("INVALID_OPTION", `folderSink: expected the path of a folder, got ${showValue(path)}.`);
  }
  const folder = resolve(path);
  const fileOf = (id: string) => join(folder, `${id}.txt`);
  const get = async (id: string) => (ID.test(id) ? readFile(fileOf(id), "utf8").catch(unlessMissing) : undefined);

  return {
    name: `folder ${folder}`,
    get,
    async find({ title }) {
      const id = hashText(title);
      return (await get(id)) === undefined ? undefined : id;
    },
    async put({ title, content }, signal) {
      const id = hashText(title);
      const draft = join(folder, `.${randomUUID()}.tmp`);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      try {
        await flush(draft, "wx", content);
        // A head that was given up on must not replace a newer one.
        signal.throwIfAborted();
        await rename(draft, fileOf(id));
      } finally {
        await rm(draft, { force: true });
      }
      // Windows cannot flush a folder.
      if (process.platform !== "win32") await flush(folder, "r");
      return id;
    },
  };
}

async function flush(path: string, flags: string, content?: string): Promise<void> {
  const file = await open(path, flags, 0o600);
  try {
    if (content !== undefined) await file.writeFile(content);
    await file.sync();
  } finally {
    await file.close();
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}
