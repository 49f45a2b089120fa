import { readFile, stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { readRecording } from "../formats/recorded/read-recording.js";
import type { Recording } from "../formats/recorded/recording.js";
import { unreadable } from "../formats/recorded/split-records.js";
import { messageOf, orThrow, TidemarkError } from "../tidemark-error.js";
import { isDatabase, readDatabase } from "./read-database.js";
import { snapshotDatabase } from "./snapshot-database.js";

/** Sources are read whole. These are just below the longest string and the largest file that Node can hold. */
const MOST_TEXT_BYTES = 500_000_000;
const MOST_BYTES = 2_000_000_000;

/** The conversations in a file of any known kind. Errors start with its path. */
export const readFileSource = (path: string): Promise<Recording> =>
  naming(path, async () => {
    const file = await stat(path);
    if (file.isDirectory()) throw unreadable("It is a folder; name a file in it.");
    refuseAbove(MOST_BYTES, file.size);
    const bytes = await readFile(path);
    return isDatabase(bytes) ? readDatabase(await snapshotDatabase(path)) : readText(bytes);
  });

export const readBytesSource = (name: string, bytes: Uint8Array): Promise<Recording> =>
  naming(name, async () => {
    if (isDatabase(bytes)) throw unreadable("Pass a database by its path: its newest rows may be in a file beside it.");
    return readText(bytes);
  });

function readText(bytes: Uint8Array): Recording {
  refuseAbove(MOST_TEXT_BYTES, bytes.length);
  return orThrow(readRecording(decode(bytes)));
}

function decode(bytes: Uint8Array): string {
  try {
    // As a stream, so that a last line may be cut off inside a character.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw unreadable(
      "It is not UTF-8 text. If it is compressed, unpack it; if it is UTF-16 or the like, save it as UTF-8.",
    );
  }
}

function refuseAbove(most: number, size: number): void {
  if (size > most) throw new TidemarkError("LIMIT_EXCEEDED", `It is larger than ${most / 1e6} MB.`);
}

export async function naming<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof TidemarkError) throw new TidemarkError(cause.code, `${name}: ${cause.message}`);
    const system = getSystemErrorMap().get((cause as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw new TidemarkError("UNREADABLE_FILE", `${name}: ${system ?? messageOf(cause)}.`, { cause });
  }
}
