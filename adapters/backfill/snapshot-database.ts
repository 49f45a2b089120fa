import { readFile, realpath } from "node:fs/promises";
import { unreadable } from "../formats/recorded/split-records.js";
import { applyWal, WAL_HEADER_BYTES } from "./apply-wal.js";

const MOST_ATTEMPTS = 5;
const IN_USE = "Stop the program that uses it, or import a copy made with: sqlite3 FILE '.backup copy.db'";

const readIfThere = (path: string): Promise<Buffer> =>
  readFile(path).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? Buffer.alloc(0) : Promise.reject(error),
  );

/** The committed content of a SQLite file, which its program may be writing to. Nothing is locked or changed. */
export async function snapshotDatabase(link: string): Promise<Uint8Array> {
  const path = await realpath(link);
  const walHeader = (wal: Buffer) => wal.subarray(0, WAL_HEADER_BYTES);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const before = walHeader(await readIfThere(`${path}-wal`));
    const database = await readFile(path);
    const wal = await readIfThere(`${path}-wal`);
    // A rollback journal that is in use starts with its magic number; one that is done with, with zeros.
    const isMidTransaction = Boolean((await readIfThere(`${path}-journal`))[0]);
    // Until the log restarts, it holds every page that was copied into the database while that was being read.
    if (!isMidTransaction && before.equals(walHeader(wal))) return applyWal(database, wal);
  }
  throw unreadable(`It is in the middle of a change. ${IN_USE}`);
}
