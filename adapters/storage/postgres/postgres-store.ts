import type { Store } from "../../../core/ports/store.js";
import { showValue } from "../../../core/problem.js";
import { TidemarkError } from "../../tidemark-error.js";
import { storeError } from "../store-error.js";
import type { PostgresPool } from "./pool.js";
import { ensureSchema } from "./schema.js";
import { PostgresTables } from "./tables.js";

export const guarded = <Result>(work: Promise<Result>): Promise<Result> =>
  work.catch((error) => Promise.reject(storeError("The PostgreSQL store", error)));

/** An archive in PostgreSQL, which any number of processes may share. The pool stays yours: it is never closed. */
export function postgresStore(pool: PostgresPool): Store {
  if (typeof pool?.query !== "function") {
    throw new TidemarkError(
      "INVALID_OPTION",
      `postgresStore: expected a pg.Pool, got ${typeof pool === "string" ? "a text" : showValue(pool)}.`,
    );
  }
  const tables = new PostgresTables(pool);
  return {
    async open() {
      await guarded(ensureSchema(pool));
      return {
        append: (change) => guarded(tables.append(change)),
        put: (key, rows) => guarded(tables.put(key, { rows })),
        reindex: (key, index) => guarded(tables.put(key, { index, replacesIndex: true })),
        read: (key, kind, first, last) => guarded(tables.read(key, kind, first, last)),
        list: (filter) => guarded(tables.list(filter)),
        remove: (scope) => guarded(tables.remove(scope)),
        postings: (scope, terms) => guarded(tables.postings(scope, terms)),
        // The server checks its own pages and keys.
        check: async () => [],
        close: async () => {},
      };
    },
  };
}
