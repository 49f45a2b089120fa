import type { OwnerScope, Postings, Row, SessionInfo, SessionKey } from "../../../core/ports/store.js";
import { buildSegments } from "../postings/build-segments.js";
import type { Segment } from "../postings/segment-writer.js";
import type { Change, Write } from "./change.js";
import { type Driver, quote } from "./driver.js";
import { findDamage } from "./find-damage.js";
import { OwnerIndex } from "./owner-index.js";
import { readRows, writeRows } from "./rows.js";

type Stored = [session: number, source: number, revision: number];

/** The store's operations on SQLite, all synchronous. The schema must be in place. */
export class Tables {
  constructor(private readonly driver: Driver) {}

  /** The change that a write makes: none for an append whose revision does not follow, or a removal of nothing. */
  plan(write: Write): Change | undefined {
    switch (write.type) {
      case "append": {
        const { type, info, rows, index } = write;
        const [, source = this.nextSource(info), revision = 0] = this.find(info) ?? [];
        return info.revision === revision + 1
          ? { type, info, rows, segments: buildSegments(source, index) }
          : undefined;
      }
      case "reindex":
        return { type: write.type, key: write.key, segments: buildSegments(this.nextSource(write.key), write.index) };
      case "put":
        return write;
      case "remove":
        return this.select("1", write.scope).length > 0 ? write : undefined;
    }
  }

  /** Makes a change, in one transaction. The tables must be as they were when it was planned. */
  apply(change: Change): void {
    this.driver.transaction(() => {
      switch (change.type) {
        case "append":
          return this.append(change.info, change.rows, change.segments);
        case "put":
          return writeRows(this.driver, this.findOrCreate(change.key)[0], change.rows);
        case "reindex":
          return this.reindex(change.key, change.segments);
        case "remove":
          return this.remove(change.scope);
      }
    });
  }

  read(key: SessionKey, kind: string, first: number, last: number): Row[] {
    const stored = this.find(key);
    return stored ? readRows(this.driver, stored[0], kind, first, last) : [];
  }

  list(filter: Partial<SessionKey>): SessionInfo[] {
    return this.select<[string | null]>("info", filter).flatMap(([info]) => (info === null ? [] : JSON.parse(info)));
  }

  postings(scope: OwnerScope, terms: readonly string[]): Postings[][] {
    const sessions = this.select<[number, string]>("source, id", scope);
    return this.index(scope).find(new Map(sessions.map(([source, id]) => [source, JSON.parse(id)])), terms);
  }

  /** Each kind of row that each session has, also for sessions that are not listed. */
  kinds(): (SessionKey & { readonly kind: string })[] {
    const sql = "SELECT DISTINCT owner, s.id, kind FROM tidemark_rows JOIN tidemark_sessions s USING (session)";
    return this.driver
      .query<[string, string, string]>(sql)
      .map(([owner, id, kind]) => ({ owner: JSON.parse(owner), id: JSON.parse(id), kind }));
  }

  check(): string[] {
    return findDamage(this.driver);
  }

  private append(info: SessionInfo, rows: readonly Row[], segments: readonly Segment[]): void {
    const [session] = this.findOrCreate(info);
    const sql = "UPDATE tidemark_sessions SET revision = ?, info = ? WHERE session = ?";
    this.driver.query(sql, info.revision, JSON.stringify(info), session);
    writeRows(this.driver, session, rows);
    this.index(info).add(segments);
  }

  private reindex(key: SessionKey, segments: readonly Segment[]): void {
    const source = this.nextSource(key);
    const [session, retired] = this.findOrCreate(key);
    this.driver.query("UPDATE tidemark_sessions SET source = ? WHERE session = ?", source, session);
    this.index(key).retire(retired);
    this.index(key).add(segments);
  }

  private remove(scope: OwnerScope): void {
    const index = this.index(scope);
    if (scope.id === undefined) index.clear();
    for (const [session, source] of this.select<[number, number]>("session, source", scope)) {
      this.driver.query("DELETE FROM tidemark_rows WHERE session = ?", session);
      this.driver.query("DELETE FROM tidemark_sessions WHERE session = ?", session);
      index.retire(source);
    }
    index.purge();
  }

  private find(key: SessionKey): Stored | undefined {
    return this.select<Stored>("session, source, revision", key)[0];
  }

  private findOrCreate(key: SessionKey): Stored {
    const sql =
      "INSERT INTO tidemark_sessions (owner, id, source) VALUES (?, ?, ?) RETURNING session, source, revision";
    return (
      this.find(key) ?? (this.driver.query(sql, quote(key.owner), quote(key.id), this.nextSource(key))[0] as Stored)
    );
  }

  /** Higher than any source with postings: a reindex moves up, and a removal purges all that are retired. */
  private nextSource({ owner }: SessionKey): number {
    const sql = "SELECT max(source) FROM tidemark_sessions WHERE owner = ?";
    return (this.driver.query<[number | null]>(sql, quote(owner))[0]?.[0] ?? 0) + 1;
  }

  private select<Columns extends (string | number | null)[]>(columns: string, filter: Partial<SessionKey>): Columns[] {
    const fields = (["owner", "id"] as const).filter((field) => filter[field] !== undefined);
    const conditions = fields.map((field) => `${field} = ?`).join(" AND ") || "1";
    const values = fields.map((field) => quote(filter[field] ?? ""));
    return this.driver.query(`SELECT ${columns} FROM tidemark_sessions WHERE ${conditions}`, ...values);
  }

  private index({ owner }: OwnerScope): OwnerIndex {
    return new OwnerIndex(this.driver, quote(owner));
  }
}
