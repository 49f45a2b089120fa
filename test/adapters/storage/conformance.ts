// What every store must do. It uses nothing of vitest or Node, so it also runs in a page or in workerd.
import type { Append, Connection, IndexEntry, OwnerScope, SessionKey, Store } from "../../../core/ports/store.js";

export interface ConformanceCase {
  readonly name: string;
  /** Takes an empty store, and rejects if it falls short. */
  run(store: Store): Promise<void>;
}

/** `durable` adds the cases that close the store and open it again. */
export function conformanceCases({ durable }: { durable: boolean }): ConformanceCase[] {
  return Object.entries(durable ? { ...cases, ...durableCases } : cases).map(([name, body]) => ({
    name,
    async run(store) {
      let connection = await store.open();
      const reopen = async () => {
        if (!durable) return connection;
        await connection.close();
        connection = await store.open();
        return connection;
      };
      try {
        await body(connection, reopen);
        same(await connection.check(), [], "damage");
      } finally {
        await connection.close();
      }
    },
  }));
}

/** `reopen` gives the same connection back if the store is not durable. */
type Body = (store: Connection, reopen: () => Promise<Connection>) => Promise<void>;

const ada = { owner: "ada", id: "one" };
const adaTwo = { owner: "ada", id: "two" };
const bob = { owner: "bob", id: "one" };
const last = Number.MAX_SAFE_INTEGER;
const oddNames = ["", "a", "A", "a ", "a\0", "a\0b", "\0", "\ufeffa", "\ud800", "\udc00", "\ufffd", "\\ud800", '"a"']
  .concat(["%", "_", "1", "1.0", "01", "\u00e9", "e\u0301", "'; --", "null", "__proto__", "😀", "\n"])
  .concat(Array.from({ length: 1000 }, (_, at) => String.fromCharCode(0x4e00 + ((at * 7919) % 20_000))).join(""));

const cases: Record<string, Body> = {
  async "starts empty"(store) {
    same(await store.list({}), []);
    same(await store.read(ada, "message", 1, last), []);
    same(await postings(store, ada, ["a", "b"]), [[], []]);
    same(await store.postings(ada, []), []);
    await store.remove(ada);
  },

  async "keeps a session's details as the last append gave them"(store, reopen) {
    await store.append({ ...turn(ada, 1), info: { ...turn(ada, 1).info, platform: "slack" } });
    const info = { ...turn(ada, 2).info, title: "\ufeffPlans\0\ud83d", parent: "zero" };
    await store.append({ ...turn(ada, 2), info });
    same(await (await reopen()).list(ada), [info]);
  },

  async "writes nothing unless the revision follows"(store) {
    same(await store.append(turn(ada, 2)), false);
    same(await store.list({}), []);
    same(await store.append(turn(ada, 1, "kept")), true);
    for (const revision of [0, 1, 3]) same(await store.append(turn(ada, revision, "late")), false);
    same(await texts(store, ada), ["kept"]);
    same(await postings(store, ada, ["late"]), [[]]);
  },

  async "lets exactly one of several racing appends win"(store) {
    const words = ["a", "b", "c", "d", "e"];
    const won = await Promise.all(words.map((word) => store.append(turn(ada, 1, word))));
    const winners = words.filter((_, at) => won[at]);
    same(winners.length, 1);
    same(await texts(store, ada), winners);
  },

  async "takes appends to many sessions at once"(store) {
    const keys = Array.from({ length: 20 }, (_, at) => ({ owner: "ada", id: `s${at}` }));
    await Promise.all(keys.map((key) => store.append(turn(key, 1, `all ${key.id}`))));
    for (const key of keys) same(await postings(store, { owner: "ada" }, [key.id]), [[[key.id, 1, 1]]]);
    same((await postings(store, { owner: "ada" }, ["all"]))[0].length, 20);
  },

  async "reads one kind, within bounds, in order"(store) {
    const row = (id: number, kind = "message") => ({ kind, id, body: `[${id}]` });
    await store.append({ ...turn(ada, 1), rows: [row(10), row(2), row(9), row(9, "log"), row(11), row(last)] });
    same(await store.read(ada, "message", 2, 10), [row(2), row(9), row(10)]);
    same(await store.read(ada, "message", 11, last), [row(11), row(last)]);
    same(await store.read(ada, "message", 10, 9), []);
    same(await store.read(adaTwo, "message", 1, last), []);
  },

  async "keeps bodies byte for byte"(store, reopen) {
    const bodies = ['{ "b":1.0,"a" : 1e2, "a":[] }', JSON.stringify("\0\ud800\ufeff😀\u2028'"), "7.0", "null"];
    const rows = bodies.map((body, at) => ({ kind: "message", id: at + 1, body }));
    await store.append({ ...turn(ada, 1), rows });
    same(await (await reopen()).read(ada, "message", 1, last), rows);
  },

  async "keeps bodies of several megabytes, and replaces them"(store, reopen) {
    const rows = ["😀".repeat(600_000), "\ufeff".repeat(1_100_000)].map((text, id) => ({
      kind: "large",
      id,
      body: JSON.stringify(text),
    }));
    await store.append({ ...turn(ada, 1), rows });
    const reopened = await reopen();
    same(await reopened.read(ada, "large", 0, 1), rows);
    await reopened.put(ada, [{ ...rows[0], body: "1" }]);
    same(await reopened.read(ada, "large", 0, 1), [{ ...rows[0], body: "1" }, rows[1]]);
  },

  async "puts rows without listing the session or moving its revision"(store) {
    await store.put(ada, [{ kind: "vector", id: 1, body: "1" }]);
    same(await store.list({}), []);
    same(await store.append(turn(ada, 1)), true);
    await store.put(ada, [{ kind: "vector", id: 1, body: "2" }]);
    same(await store.read(ada, "vector", 1, 1), [{ kind: "vector", id: 1, body: "2" }]);
    same(await store.list({}), [turn(ada, 1).info]);
    await store.put(adaTwo, [{ kind: "vector", id: 1, body: "3" }]);
    await store.remove({ owner: "ada" });
    same(await store.read(adaTwo, "vector", 1, 1), []);
  },

  async "lists by owner, by id, by both or by neither"(store) {
    for (const key of [ada, adaTwo, bob, { owner: "", id: "one" }]) await store.append(turn(key, 1));
    const listed = async (filter) => (await store.list(filter)).map(({ owner, id }) => `${owner}/${id}`).sort();
    same(await listed({}), ["/one", "ada/one", "ada/two", "bob/one"]);
    same(await listed({ owner: "ada", id: undefined }), ["ada/one", "ada/two"]);
    same(await listed({ id: "one" }), ["/one", "ada/one", "bob/one"]);
    same(await listed({ owner: "" }), ["/one"]);
    same(await listed(bob), ["bob/one"]);
  },

  async "tells any two names apart"(store, reopen) {
    const keys = oddNames.flatMap((name) => [
      { owner: name, id: "x" },
      { owner: "x", id: name },
    ]);
    for (const [at, key] of keys.entries()) same(await store.append(turn(key, 1, `w${at}`)), true);
    const reopened = await reopen();
    for (const [at, key] of keys.entries()) {
      same(await reopened.list(key), [turn(key, 1).info]);
      same(await texts(reopened, key), [`w${at}`]);
      same(await postings(reopened, { owner: key.owner }, [`w${at}`]), [[[key.id, 1, 1]]]);
    }
    await reopened.remove({ owner: "x", id: "" });
    await reopened.remove({ owner: "%" });
    same((await reopened.list({})).length, keys.length - 2);
  },

  async "finds postings by exact term, within the scope only"(store) {
    const terms = ["port", "ports", "Port", "数据", "a%", "a_b", "😀", "x".repeat(64), "__proto__", "1", "1.0"];
    const payloads = terms.map((_, at) => (at === 0 ? 2 ** 24 - 1 : at - 1));
    await store.append({ ...turn(ada, 1), index: [-3, 2 ** 31 - 1].map((id) => ({ id, terms, payloads })) });
    await store.append({ ...turn(adaTwo, 1), index: [entry(1, "port"), entry(2, "")] });
    await store.append(turn(bob, 1, "port secret"));
    const expected = payloads.map((payload) => [-3, 2 ** 31 - 1].map((id) => ["one", id, payload]));
    same(await postings(store, ada, terms), expected);
    const ports = [...expected[0], ["two", 1, 1]];
    same(await postings(store, { owner: "ada" }, ["port", "secret", "por", "port"]), [ports, [], [], ports]);
    same(await postings(store, { owner: "ada", id: "three" }, ["port"]), [[]]);
    same(await postings(store, { owner: "" }, ["port"]), [[]]);
  },

  async "takes thousands of rows, entries and terms in one call"(store) {
    const ids = Array.from({ length: 5000 }, (_, at) => at + 1);
    const rows = ids.map((id) => ({ kind: "message", id, body: `${id}` }));
    await store.append({ ...turn(ada, 1), rows, index: ids.map((id) => entry(id, `all w${id}`)) });
    same(await store.read(ada, "message", 1, last), rows);
    same(await postings(store, ada, ["all"]), [ids.map((id) => ["one", id, id])]);
    const some = ids.filter((id) => id % 16 === 0);
    const terms = some.map((id) => `w${id}`);
    const expected = some.map((id) => [["one", id, id]]);
    same(await postings(store, ada, terms), expected);
  },

  async "removes a session, which can then start again"(store, reopen) {
    for (const key of [adaTwo, bob, ada]) await store.append(turn(key, 1, "old"));
    await store.remove(ada);
    const reopened = await reopen();
    same([await reopened.list(ada), await texts(reopened, ada)], [[], []]);
    same(await reopened.append(turn(ada, 1, "new")), true);
    same(await postings(reopened, { owner: "ada" }, ["old", "new"]), [[["two", 1, 1]], [["one", 1, 1]]]);
    same(await texts(reopened, bob), ["old"]);
  },

  async "agrees with a plain model through appends, reindexing and removals"(first, reopen) {
    let store = first;
    let seed = 7;
    const pick = (count: number) => {
      seed = (seed * 48271) % 2147483647;
      return seed % count;
    };
    const words = Array.from({ length: 400 }, (_, at) => `w${at}`);
    const text = () => Array.from({ length: 1 + pick(60) }, () => words[pick(1 + pick(400))]).join(" ");
    const sessions = ["a", "b", "c", "d", "e"].map((id, at) => ({
      key: { owner: at < 4 ? "ada" : "bob", id },
      revision: 0,
      index: [] as IndexEntry[],
    }));
    for (let step = 1; step <= 400; step++) {
      const session = sessions[pick(5)];
      if (step % 67 === 0) {
        await store.remove(session.key);
        Object.assign(session, { revision: 0, index: [] });
      } else if (step % 29 === 0) {
        session.index = session.index.slice(pick(3)).map(({ id }) => entry(id, text()));
        await store.reindex(session.key, session.index);
      } else {
        const index = [entry(step, text())];
        same(await store.append({ ...turn(session.key, ++session.revision), index }), true);
        session.index = [...session.index, ...index];
      }
      if (step % 100 !== 0) continue;
      store = await reopen();
      for (const scope of [{ owner: "ada" }, { owner: "bob" }, session.key] as OwnerScope[]) {
        const within = sessions.filter(({ key }) => key.owner === scope.owner && key.id === (scope.id ?? key.id));
        const holding = (word: string) =>
          within.flatMap(({ key, index }) =>
            index.flatMap(({ id, terms }) => (terms.includes(word) ? [[key.id, id, id]] : [])),
          );
        same(await postings(store, scope, words), words.map(holding), `postings after step ${step}`);
      }
    }
  },
};

const durableCases: Record<string, Body> = {
  async "goes on from the stored revision after it is reopened"(store, reopen) {
    await store.append(turn(ada, 1, "before"));
    await store.put(ada, [{ kind: "vector", id: 1, body: "[1]" }]);
    const reopened = await reopen();
    same([await reopened.append(turn(ada, 1)), await reopened.append(turn(ada, 2, "after"))], [false, true]);
    same(await texts(await reopen(), ada), ["before", "after"]);
    same(await (await reopen()).read(ada, "vector", 1, 1), [{ kind: "vector", id: 1, body: "[1]" }]);
  },
};

/** An append of one message, which is numbered like the revision and indexed by its words. */
export const turn = (key: SessionKey, revision: number, text = "hello"): Append => ({
  info: { ...key, revision, messages: revision, createdAt: 1_798_000_000_001, updatedAt: 1_798_000_000_001 + revision },
  rows: [{ kind: "message", id: revision, body: JSON.stringify(text) }],
  index: [entry(revision, text)],
});

export const texts = async (store: Connection, key: SessionKey): Promise<string[]> =>
  (await store.read(key, "message", 1, last)).map(({ body }) => JSON.parse(body));

function entry(id: number, text: string): IndexEntry {
  const terms = [...new Set(text.match(/\S{1,64}/g))];
  return { id, terms, payloads: terms.map(() => id) };
}

/** For each term, its `[session, id, payload]` in order. */
export async function postings(store: Connection, scope: OwnerScope, terms: string[]) {
  return (await store.postings(scope, terms)).map((lists) =>
    lists
      .flatMap(({ sessionId, ids, payloads }) => Array.from(ids, (id, at) => [sessionId, id, payloads[at]] as const))
      .sort((a, b) => (a[0] === b[0] ? a[1] - b[1] : a[0] < b[0] ? -1 : 1)),
  );
}

function same(actual: unknown, expected: unknown, what = "result"): void {
  const sortKeys = (_: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value, sortKeys) ?? "undefined");
  if (got === wanted) return;
  let at = 0;
  while (got[at] === wanted[at]) at++;
  const around = (text: string) => text.slice(Math.max(0, at - 80), at + 120);
  throw new Error(`Wrong ${what} at character ${at}: expected ${around(wanted)}, got ${around(got)}`);
}
