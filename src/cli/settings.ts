import { loadConfig } from "../../adapters/config/load-config.js";
import type { EngineOptions } from "../../adapters/config/schema/index.js";
import { type archiveOptions, usageError, type Values } from "./command.js";
import type { Terminal } from "./terminal.js";

export type ArchiveValues = Values<typeof archiveOptions>;

/** The owner of what the command line imports. */
export const LOCAL_OWNER = "local";

/** The engine's options from the file and the environment, with `--owner` on top. */
export function settingsFrom({ config, owner }: ArchiveValues, { host: { env } }: Terminal): EngineOptions {
  const loaded = loadConfig({ file: config ?? (env.TIDEMARK_CONFIG || undefined), env });
  return owner === undefined ? loaded : { ...loaded, owner: owner || undefined };
}

export function databasePath({ db }: ArchiveValues, { host: { env } }: Terminal): string {
  const path = db ?? env.TIDEMARK_DB;
  if (!path) throw usageError("name the archive with --db FILE, or in TIDEMARK_DB.");
  return path;
}
