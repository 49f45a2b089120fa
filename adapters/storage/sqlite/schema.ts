import { TidemarkError } from "../../tidemark-error.js";
import type { Driver } from "./driver.js";

const format = 1;

// The prefix lets the store share a database with a host's own tables, as it does in a Durable Object.
const schema = [
  "CREATE TABLE tidemark_format (version INTEGER NOT NULL)",
  `INSERT INTO tidemark_format VALUES (${format})`,
  // `info` is null until the first append. `source` stands for the session in its owner's postings.
  `CREATE TABLE tidemark_sessions (
    session INTEGER PRIMARY KEY, owner TEXT NOT NULL, id TEXT NOT NULL, source INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0, info TEXT, UNIQUE (owner, id), UNIQUE (owner, source))`,
  `CREATE TABLE tidemark_rows (
    session INTEGER NOT NULL, kind TEXT NOT NULL, id INTEGER NOT NULL, part INTEGER NOT NULL, body TEXT NOT NULL,
    PRIMARY KEY (session, kind, id, part))`,
  `CREATE TABLE tidemark_segments (
    segment INTEGER PRIMARY KEY, owner TEXT NOT NULL, tier INTEGER NOT NULL, postings INTEGER NOT NULL,
    first_source INTEGER NOT NULL, last_source INTEGER NOT NULL, stale INTEGER NOT NULL DEFAULT 0)`,
  "CREATE INDEX tidemark_segments_by_owner ON tidemark_segments (owner, tier)",
  `CREATE TABLE tidemark_blocks (
    segment INTEGER NOT NULL, last_hash INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (segment, last_hash))`,
];

export const hasSchema = (driver: Driver): boolean =>
  driver.query("SELECT 1 FROM sqlite_master WHERE name = 'tidemark_format'").length > 0;

/** Creates the tables if there are none, and refuses a format that this release cannot read. */
export function ensureSchema(driver: Driver, name: string): void {
  if (!hasSchema(driver)) {
    driver.transaction(() => {
      for (const statement of schema) driver.query(statement);
    });
  }
  const version = driver.query("SELECT version FROM tidemark_format")[0]?.[0];
  if (version === format) return;
  if (typeof version === "number" && version > format) {
    throw new TidemarkError(
      "STORE_TOO_NEW",
      `${name} is in format ${version}, and this release reads format ${format}. Upgrade tidemark.`,
    );
  }
  throw new TidemarkError("STORE_DAMAGED", `${name} is damaged: it has no valid format version.`);
}
