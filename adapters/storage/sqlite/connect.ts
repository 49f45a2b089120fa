import type { Connection } from "../../../core/ports/store.js";
import { TidemarkError } from "../../tidemark-error.js";
import { storeError } from "../store-error.js";
import type { Write } from "./change.js";
import type { Driver } from "./driver.js";
import { ensureSchema } from "./schema.js";
import { Tables } from "./tables.js";

/** How one kind of SQLite store keeps its tables current and its writes durable. */
export interface Backend {
  /** The subject of error messages, such as `The store "chats.db"`. */
  readonly name: string;
  /** Takes in what others have written, before each read. */
  refresh?(): Promise<void>;
  tables(): Tables;
  /** Tells whether the write changed anything. */
  write(write: Write): boolean | Promise<boolean>;
  /** Damage in what is saved, which the tables in memory would not show. */
  check?(): Promise<string[]>;
  close(): void | Promise<void>;
}

/** The store port over a backend. Every failure leaves it as a `TidemarkError`. */
export function connect(backend: Backend): Connection {
  let closing: Promise<void> | undefined;
  const guard = async <Result>(work: () => Result | Promise<Result>): Promise<Result> => {
    if (closing) throw new TidemarkError("STORE_FAILED", `${backend.name} is closed.`);
    try {
      return await work();
    } catch (error) {
      throw storeError(backend.name, error);
    }
  };
  const write = (request: Write) => guard(() => backend.write(request));
  const query = <Result>(ask: (tables: Tables) => Result | Promise<Result>) =>
    guard(async () => {
      if (backend.refresh) await backend.refresh();
      return ask(backend.tables());
    });
  return {
    append: ({ info, rows, index }) => write({ type: "append", info, rows, index }),
    put: async ({ owner, id }, rows) => void (await write({ type: "put", key: { owner, id }, rows })),
    reindex: async ({ owner, id }, index) => void (await write({ type: "reindex", key: { owner, id }, index })),
    remove: async ({ owner, id }) => void (await write({ type: "remove", scope: { owner, id } })),
    read: (key, kind, first, last) => query((tables) => tables.read(key, kind, first, last)),
    list: (filter) => query((tables) => tables.list(filter)),
    postings: (scope, terms) => query((tables) => tables.postings(scope, terms)),
    check: () => query(async (tables) => tables.check().concat((await backend.check?.()) ?? [])),
    close: () => (closing ??= guard(() => backend.close())),
  };
}

/** A connection to a SQLite that needs no journal of ours: one that is durable by itself, or need not be. */
export function connectDriver(name: string, driver: Driver, close: () => void = () => {}): Connection {
  ensureSchema(driver, name);
  const tables = new Tables(driver);
  const write = (request: Write): boolean => {
    const change = tables.plan(request);
    if (change) tables.apply(change);
    return change !== undefined;
  };
  return connect({ name, tables: () => tables, write, close });
}
