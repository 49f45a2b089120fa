import type { Recording } from "../formats/recorded/recording.js";
import { SkipLog } from "../formats/recorded/skip-log.js";
import { unreadable } from "../formats/recorded/split-records.js";
import { loadSqlJs } from "../storage/sqlite/load-sql-js.js";
import { messageOf, TidemarkError } from "../tidemark-error.js";
import { isHermesDatabase, readHermesDatabase } from "./hermes-database.js";
import { isLosslessClawDatabase, readLosslessClawDatabase } from "./lossless-claw-database.js";
import { SourceDatabase } from "./source-database.js";

const DATABASES = [
  { kind: "lossless-claw database", is: isLosslessClawDatabase, read: readLosslessClawDatabase },
  { kind: "Hermes database", is: isHermesDatabase, read: readHermesDatabase },
];
const SIGNATURE = "SQLite format 3\0";
/** The two bytes of the header that say 2 in WAL mode, which a copy in memory cannot be opened in. */
const JOURNAL_MODE = [18, 20] as const;

export const isDatabase = (bytes: Uint8Array): boolean =>
  [...SIGNATURE].every((char, at) => bytes[at] === char.charCodeAt(0));

/** The conversations in another agent's SQLite database, whose kind is told by its tables. Takes over `bytes`. */
export async function readDatabase(bytes: Uint8Array): Promise<Recording> {
  const database = new (await loadSqlJs()).Database(bytes.fill(1, ...JOURNAL_MODE));
  try {
    const source = new SourceDatabase(database);
    const known = DATABASES.find(({ is }) => is(source));
    if (!known) {
      throw new TidemarkError(
        "NO_CONVERSATION",
        'It is a SQLite database, but not of Hermes or lossless-claw. If it is a tidemark archive, pass it as --db, or import what "tidemark export" writes.',
      );
    }
    const skips = new SkipLog();
    const sessions = known.read(source, skips).filter(({ messages }) => messages.length > 0);
    return { kind: known.kind, sessions, skipped: skips.all };
  } catch (error) {
    throw error instanceof TidemarkError ? error : unreadable(`SQLite cannot read it: ${messageOf(error)}.`);
  } finally {
    database.close();
  }
}
