import type {
  Append,
  IndexEntry,
  OwnerScope,
  Postings,
  Row,
  SessionInfo,
  SessionKey,
} from "../../../core/ports/store.js";
import { hashText } from "../../../core/transcript/fingerprint.js";
import { type PostgresPool, rowsOf } from "./pool.js";

/** Raised instead of an empty update where the database's default isolation level is above read committed. */
const SERIALIZATION_FAILURE = "40001";

/** Finds a session or makes it. The update changes nothing; it locks the row and lets it be returned. */
const FIND_OR_CREATE = `
  INSERT INTO tidemark_sessions AS s (owner_key, id_key, id) VALUES ($1, $2, $10)
  ON CONFLICT (owner_key, id_key) DO UPDATE SET id = s.id`;
const BEGIN_SESSION = `
  INSERT INTO tidemark_sessions AS s (owner_key, id_key, id, revision, info) VALUES ($1, $2, $10, $11, $12)
  ON CONFLICT (owner_key, id_key) DO UPDATE SET revision = $11, info = $12 WHERE s.revision = 0`;
const ADVANCE_SESSION = `
  UPDATE tidemark_sessions SET revision = $10, info = $11 WHERE owner_key = $1 AND id_key = $2 AND revision = $10::bigint - 1`;

/** Writes rows and postings for the session that `claim` returns, and nothing if it returns none. */
const writing = (claim: string): string => `
  WITH claimed AS (${claim} RETURNING session),
  written AS (
    INSERT INTO tidemark_rows SELECT session, r.* FROM claimed, unnest($3::text[], $4::bigint[], $5::text[]) r
    ON CONFLICT (session, kind, id) DO UPDATE SET body = excluded.body),
  cleared AS (DELETE FROM tidemark_postings p USING claimed WHERE $9 AND p.session = claimed.session),
  indexed AS (
    INSERT INTO tidemark_postings SELECT session, $1, term, ids::integer[], payloads::integer[]
    FROM claimed, unnest($6::text[], $7::text[], $8::text[]) p (term, ids, payloads))
  SELECT session FROM claimed`;

const MATCHING = "($1::text IS NULL OR s.owner_key = $1) AND ($2::text IS NULL OR s.id_key = $2)";

const keyOf = (name: string | undefined): string | null => (name === undefined ? null : hashText(JSON.stringify(name)));
const keysOf = ({ owner, id }: { readonly owner?: string | undefined; readonly id?: string | undefined }) => [
  keyOf(owner),
  keyOf(id),
];

interface Contents {
  readonly rows?: readonly Row[];
  readonly index?: readonly IndexEntry[];
  readonly replacesIndex?: boolean;
}

/** The store's operations on PostgreSQL. The schema must be in place. */
export class PostgresTables {
  constructor(private readonly pool: PostgresPool) {}

  async append(change: Append): Promise<boolean> {
    const { info } = change;
    try {
      if (info.revision === 1) return await this.begin(change);
      return await this.write(ADVANCE_SESSION, info, change, info.revision, JSON.stringify(info));
    } catch (error) {
      if (error instanceof Error && "code" in error && error.code === SERIALIZATION_FAILURE) return false;
      throw error;
    }
  }

  /** The first append to a session, at any revision, as when it is copied from another store. */
  begin(change: Append): Promise<boolean> {
    const { info } = change;
    return this.write(BEGIN_SESSION, info, change, JSON.stringify(info.id), info.revision, JSON.stringify(info));
  }

  async put(key: SessionKey, contents: Contents): Promise<void> {
    await this.write(FIND_OR_CREATE, key, contents, JSON.stringify(key.id));
  }

  async read(key: SessionKey, kind: string, first: number, last: number): Promise<Row[]> {
    const rows = await rowsOf<{ id: string; body: string }>(
      this.pool,
      `SELECT r.id, body FROM tidemark_rows r JOIN tidemark_sessions s USING (session)
       WHERE ${MATCHING} AND kind = $3 AND r.id BETWEEN $4 AND $5 ORDER BY r.id`,
      ...keysOf(key),
      kind,
      Math.max(first, Number.MIN_SAFE_INTEGER),
      Math.min(last, Number.MAX_SAFE_INTEGER),
    );
    return rows.map(({ id, body }) => ({ kind, id: Number(id), body }));
  }

  async list(filter: Partial<SessionKey>): Promise<SessionInfo[]> {
    const sql = `SELECT info FROM tidemark_sessions s WHERE ${MATCHING} AND info IS NOT NULL`;
    return (await rowsOf<{ info: string }>(this.pool, sql, ...keysOf(filter))).map(({ info }) => JSON.parse(info));
  }

  async remove(scope: OwnerScope): Promise<void> {
    await this.pool.query(`DELETE FROM tidemark_sessions s WHERE ${MATCHING}`, keysOf(scope));
  }

  async postings(scope: OwnerScope, terms: readonly string[]): Promise<Postings[][]> {
    const rows = await rowsOf<{ term: string; id: string; ids: number[]; payloads: number[] }>(
      this.pool,
      `SELECT term, s.id, ids, payloads FROM tidemark_postings p JOIN tidemark_sessions s USING (session, owner_key)
       WHERE ${MATCHING} AND term = ANY ($3)`,
      ...keysOf(scope),
      terms,
    );
    const byTerm = new Map(terms.map((term) => [term, [] as Postings[]]));
    for (const { term, id, ids, payloads } of rows)
      byTerm.get(term)?.push({ sessionId: JSON.parse(id), ids, payloads });
    return terms.map((term) => byTerm.get(term) ?? []);
  }

  /** `values` are the claim's own, from $10 on. Resolves to whether the claim held. */
  private async write(claim: string, key: SessionKey, contents: Contents, ...values: unknown[]): Promise<boolean> {
    // One statement may not write a row twice, so the last of its versions is kept.
    const rows = [...new Map(contents.rows?.map((row) => [`${row.id} ${row.kind}`, row])).values()];
    const postings = [...invert(contents.index ?? [])];
    const claimed = await rowsOf(
      this.pool,
      writing(claim),
      ...keysOf(key),
      rows.map((row) => row.kind),
      rows.map((row) => row.id),
      rows.map((row) => row.body),
      postings.map(([term]) => term),
      postings.map(([, { ids }]) => `{${ids}}`),
      postings.map(([, { payloads }]) => `{${payloads}}`),
      contents.replacesIndex ?? false,
      ...values,
    );
    return claimed.length > 0;
  }
}

function invert(index: readonly IndexEntry[]): Map<string, { ids: number[]; payloads: number[] }> {
  const byTerm = new Map<string, { ids: number[]; payloads: number[] }>();
  for (const { id, terms, payloads } of index) {
    for (const [at, term] of terms.entries()) {
      const postings = byTerm.get(term) ?? { ids: [], payloads: [] };
      postings.ids.push(id);
      postings.payloads.push(payloads[at] ?? 0);
      byTerm.set(term, postings);
    }
  }
  return byTerm;
}
