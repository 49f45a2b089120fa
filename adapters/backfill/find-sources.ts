import { readdir, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Recording } from "../formats/recorded/recording.js";
import { naming, readFileSource } from "./read-source.js";

export interface Source {
  /** What messages call it. */
  readonly name: string;
  /** The id for a conversation in it that has none. */
  readonly id: string | undefined;
  /** It was not named, only met in a folder, so it need not be a conversation. */
  readonly isFound: boolean;
  read(): Promise<Recording>;
}

/** OpenClaw renames the file of a session that is reset. */
const EXTENSION = /\.(?:jsonl?|ndjson|db|sqlite3?|jsonl\.reset\..+)$/i;
const NEVER_ENTERED = new Set(["node_modules", ".git"]);

/** The file at `path` or, for a folder, the files below it that may hold conversations. */
export async function findSources(path: string): Promise<Source[]> {
  const stats = await naming(path, () => stat(path));
  if (stats.isFile()) return [sourceAt(path, basename(path), false)];
  if (!stats.isDirectory()) return [pipedSource(path, () => readFileSource(path))];
  const files = await naming(path, () => filesBelow(path, ""));
  return files.sort().map((file) => sourceAt(join(path, file), file, true));
}

/** A source that has no name of its own, and can be read only once. */
export function pipedSource(name: string, readOnce: () => Promise<Recording>): Source {
  let recording: Promise<Recording> | undefined;
  const read = () => {
    recording ??= readOnce();
    return recording;
  };
  return { name, id: undefined, isFound: false, read };
}

/** What a conversation with no id is called, by the name of its file. */
export const idForFile = (name: string): string => name.replace(EXTENSION, "") || name;

const sourceAt = (path: string, shortName: string, isFound: boolean): Source => ({
  name: path,
  id: idForFile(shortName),
  isFound,
  read: () => readFileSource(path),
});

async function filesBelow(root: string, prefix: string): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of await readdir(join(root, prefix), { withFileTypes: true })) {
    if (!entry.isDirectory()) found.push(EXTENSION.test(entry.name) ? [prefix + entry.name] : []);
    else if (!NEVER_ENTERED.has(entry.name)) found.push(await filesBelow(root, `${prefix}${entry.name}/`));
  }
  return found.flat();
}
