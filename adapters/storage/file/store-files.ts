import { closeSync, fstatSync, openSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";

/** The files of one store. */
export interface StoreFiles {
  /** The subject of error messages. */
  readonly name: string;
  readonly snapshot: string;
  /** Not `-journal`, which SQLite would take for its own and delete. */
  readonly journal: string;
  /** The next snapshot, while it is being written. */
  readonly draft: string;
}

export const privateFile = 0o600;

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Follows links, even to a file that does not exist yet, so that every path to a store leads to the same files. */
export function storeFiles(path: string): StoreFiles {
  const snapshot = realPath(path);
  return { name: storeName(path), snapshot, journal: `${snapshot}.journal`, draft: `${snapshot}.tmp` };
}

export const storeName = (path: string): string => `The store "${path}"`;

function realPath(path: string): string {
  const real = ifPresent(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = realPath(dirname(path));
  const target = ifPresent(() => readlinkSync(path));
  return target === undefined ? join(folder, basename(path)) : realPath(resolve(folder, target));
}

function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** A file from `offset` on. Undefined if it is missing, or shorter than that. */
export function readFrom(path: string, offset = 0, most = Number.POSITIVE_INFINITY): Buffer | undefined {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return undefined;
  try {
    const { size } = fstatSync(file);
    if (size < offset) return undefined;
    const bytes = Buffer.allocUnsafeSlow(Math.min(size - offset, most));
    let length = 0;
    for (let count = 1; count > 0 && length < bytes.length; length += count) {
      count = readSync(file, bytes, length, Math.min(bytes.length - length, 2 ** 30), offset + length);
    }
    return bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

export async function writeDurably(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, "w", privateFile);
  try {
    await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Creates the folders above a file, durably. */
export async function makeFolders(file: string): Promise<void> {
  const first = await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let folder = dirname(file); folder.length >= first.length; folder = dirname(folder)) await syncEntry(folder);
}

/** Makes it durable that a file was created, renamed or deleted. Windows has no way to ask for this. */
export async function syncEntry(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(dirname(path), "r");
  await folder.sync().finally(() => folder.close());
}
