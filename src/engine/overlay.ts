import { LRUCache } from "lru-cache";
import type { Connection, IndexEntry, Postings, Row, SessionInfo, SessionKey } from "../../core/ports/store.js";
import { nameOf } from "./session-cache.js";

/** The overlay forgets its least recent sessions beyond this. They then start again from the host's history. */
const MOST_CHARS = 64_000_000;

interface Held {
  readonly key: SessionKey;
  info: SessionInfo | undefined;
  readonly rows: Map<string, Map<number, Row>>;
  index: readonly IndexEntry[];
  chars: number;
}

/** A store for sessions that must leave no trace: it reads through to `base`, if any, and keeps what is written in memory. */
export function overlay(base: Connection | undefined): Connection {
  const sessions = new LRUCache<string, Held>({
    maxSize: MOST_CHARS,
    sizeCalculation: ({ chars }) => Math.min(MOST_CHARS, chars + 1),
  });
  const within = ({ owner, id }: { readonly owner?: string | undefined; readonly id?: string | undefined }) =>
    [...sessions.values()].filter(({ key }) => (owner ?? key.owner) === key.owner && (id ?? key.id) === key.id);

  function write(
    { owner, id }: SessionKey,
    rows: readonly Row[],
    index: readonly IndexEntry[] = [],
    info?: SessionInfo,
  ): void {
    const key = { owner, id };
    const held = { key, info, rows: new Map(), index: [], chars: 0, ...sessions.get(nameOf(key)) };
    for (const row of rows) {
      held.rows.set(row.kind, (held.rows.get(row.kind) ?? new Map()).set(row.id, row));
      held.chars += row.body.length;
    }
    sessions.set(nameOf(key), { ...held, info: info ?? held.info, index: [...held.index, ...index] });
  }

  async function list(filter: Partial<SessionKey>): Promise<SessionInfo[]> {
    const all = [...((await base?.list(filter)) ?? []), ...within(filter).flatMap(({ info }) => info ?? [])];
    return [...new Map(all.map((info) => [nameOf(info), info])).values()];
  }

  return {
    list,
    async append({ info, rows, index }) {
      const [current] = await list({ owner: info.owner, id: info.id });
      const follows = (current?.revision ?? 0) + 1 === info.revision;
      if (follows) write(info, rows, index, info);
      return follows;
    },
    put: async (key, rows) => write(key, rows),
    async read(key, kind, first, last) {
      const own = [...(sessions.get(nameOf(key))?.rows.get(kind)?.values() ?? [])].filter(
        ({ id }) => first <= id && id <= last,
      );
      const all = [...((await base?.read(key, kind, first, last)) ?? []), ...own];
      return [...new Map(all.map((row) => [row.id, row])).values()].sort((a, b) => a.id - b.id);
    },
    async postings(scope, terms) {
      const stored = await base?.postings(scope, terms);
      return terms.map((term, at) => [...(stored?.[at] ?? []), ...within(scope).map((held) => postingsIn(held, term))]);
    },
    async remove(scope) {
      for (const { key } of within(scope)) sessions.delete(nameOf(key));
    },
    reindex: async () => {},
    check: async () => (await base?.check()) ?? [],
    close: async () => sessions.clear(),
  };
}

function postingsIn({ key, index }: Held, term: string): Postings {
  const found = index.filter(({ terms }) => terms.includes(term));
  return {
    sessionId: key.id,
    ids: found.map(({ id }) => id),
    payloads: found.map(({ terms, payloads }) => payloads[terms.indexOf(term)] ?? 0),
  };
}
