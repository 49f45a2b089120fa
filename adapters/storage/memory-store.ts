import type { Connection, IndexEntry, SessionInfo, SessionKey, Store } from "../../core/ports/store.js";

interface Held extends SessionKey {
  info?: SessionInfo;
  readonly rows: Map<string, Map<number, string>>;
  index: IndexEntry[];
}

/** An archive that lasts as long as its engine. */
export const memoryStore = (): Store => ({ open: async () => connect() });

function connect(): Connection {
  const sessions = new Map<string, Held>();
  const held = ({ owner, id }: SessionKey): Held => {
    const name = JSON.stringify([owner, id]);
    const session = sessions.get(name) ?? { owner, id, rows: new Map(), index: [] };
    sessions.set(name, session);
    return session;
  };
  const within = ({ owner, id }: Partial<SessionKey>) =>
    [...sessions.values()].filter(
      (session) => (owner ?? session.owner) === session.owner && (id ?? session.id) === session.id,
    );
  const put: Connection["put"] = async (key, rows) => {
    const session = held(key);
    for (const { kind, id, body } of rows) session.rows.set(kind, (session.rows.get(kind) ?? new Map()).set(id, body));
  };
  return {
    put,
    async append({ info, rows, index }) {
      const session = held(info);
      if ((session.info?.revision ?? 0) + 1 !== info.revision) return false;
      session.info = info;
      session.index = session.index.concat(index);
      await put(info, rows);
      return true;
    },
    read: async (key, kind, first, last) =>
      [...(held(key).rows.get(kind) ?? [])]
        .filter(([id]) => id >= first && id <= last)
        .map(([id, body]) => ({ kind, id, body })),
    list: async (filter) => within(filter).flatMap(({ info }) => info ?? []),
    async remove(filter) {
      for (const { owner, id } of within(filter)) sessions.delete(JSON.stringify([owner, id]));
    },
    postings: async (scope, terms) =>
      terms.map((term) =>
        within(scope).map(({ id, index }) => {
          const found = index.filter((entry) => entry.terms.includes(term));
          return {
            sessionId: id,
            ids: found.map((entry) => entry.id),
            payloads: found.map((entry) => entry.payloads[entry.terms.indexOf(term)] ?? 0),
          };
        }),
      ),
    async reindex(key, index) {
      held(key).index = [...index];
    },
    check: async () => [],
    async close() {},
  };
}
