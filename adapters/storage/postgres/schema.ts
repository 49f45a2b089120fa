import { TidemarkError } from "../../tidemark-error.js";
import { type PostgresPool, rowsOf } from "./pool.js";

const FORMAT = 1;

// Sessions are found by hashes of their names, which may be longer than an index key or hold what `text` cannot.
// Sent without values, these statements are one transaction; the lock makes workers that start together take turns.
const CREATE = `
  SELECT pg_advisory_xact_lock(hashtext('tidemark_format'));
  CREATE TABLE IF NOT EXISTS tidemark_format (version integer PRIMARY KEY);
  INSERT INTO tidemark_format SELECT ${FORMAT} WHERE NOT EXISTS (SELECT FROM tidemark_format) ON CONFLICT DO NOTHING;
  CREATE TABLE IF NOT EXISTS tidemark_sessions (
    session bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    owner_key text COLLATE "C" NOT NULL, id_key text COLLATE "C" NOT NULL, id text NOT NULL,
    revision bigint NOT NULL DEFAULT 0, info text, UNIQUE (owner_key, id_key));
  CREATE TABLE IF NOT EXISTS tidemark_rows (
    session bigint NOT NULL REFERENCES tidemark_sessions ON DELETE CASCADE,
    kind text COLLATE "C" NOT NULL, id bigint NOT NULL, body text NOT NULL, PRIMARY KEY (session, kind, id));
  CREATE TABLE IF NOT EXISTS tidemark_postings (
    session bigint NOT NULL REFERENCES tidemark_sessions ON DELETE CASCADE,
    owner_key text COLLATE "C" NOT NULL, term text COLLATE "C" NOT NULL,
    ids integer[] NOT NULL, payloads integer[] NOT NULL);
  CREATE INDEX IF NOT EXISTS tidemark_postings_by_owner ON tidemark_postings (owner_key, term);
  CREATE INDEX IF NOT EXISTS tidemark_postings_by_session ON tidemark_postings (session, term);`;

/** Creates the tables if there are none, and refuses a database that this release cannot use. */
export async function ensureSchema(pool: PostgresPool): Promise<void> {
  const [database] = await rowsOf<{ encoding: string; ready: boolean }>(
    pool,
    "SELECT current_setting('server_encoding') AS encoding, to_regclass('tidemark_format') IS NOT NULL AS ready",
  );
  if (database?.encoding !== "UTF8") {
    throw new TidemarkError(
      "STORE_FAILED",
      `The PostgreSQL store needs a database in UTF8, and this one is in ${database?.encoding}.`,
    );
  }
  if (!database.ready) await pool.query(CREATE);
  const [format] = await rowsOf<{ version: number | null }>(
    pool,
    "SELECT max(version) AS version FROM tidemark_format",
  );
  const version = Number(format?.version);
  if (version > FORMAT) {
    throw new TidemarkError(
      "STORE_TOO_NEW",
      `The PostgreSQL store is in format ${version}, and this release reads format ${FORMAT}. Upgrade tidemark.`,
    );
  }
  if (version !== FORMAT)
    throw new TidemarkError("STORE_DAMAGED", "The PostgreSQL store is damaged: it has no valid format version.");
}
