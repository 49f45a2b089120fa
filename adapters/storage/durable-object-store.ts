import type { Store } from "../../core/ports/store.js";
import { TidemarkError } from "../tidemark-error.js";
import { connectDriver } from "./sqlite/connect.js";
import type { Driver, SqlValue } from "./sqlite/driver.js";
import { storeError } from "./store-error.js";

/** What the store uses of a Durable Object's `ctx.storage`. */
export interface DurableStorage {
  readonly sql: { exec(query: string, ...values: unknown[]): { raw(): Iterable<unknown[]> } };
  transactionSync<Result>(work: () => Result): Result;
}

const name = "The Durable Object store";

/**
 * An archive in a Durable Object's own SQLite, beside any tables of yours. The runtime holds back the object's
 * responses and requests until its writes are durable.
 */
export function durableObjectStore(storage: DurableStorage): Store {
  if (typeof storage?.transactionSync !== "function") {
    throw new TidemarkError("INVALID_OPTION", "durableObjectStore: expected a Durable Object's ctx.storage.");
  }
  return {
    async open() {
      try {
        return connectDriver(name, driverOn(storage));
      } catch (error) {
        throw storeError(name, error);
      }
    },
  };
}

const driverOn = (storage: DurableStorage): Driver => ({
  query: <Columns extends SqlValue[]>(sql: string, ...values: SqlValue[]) =>
    Array.from(storage.sql.exec(sql, ...values).raw(), (row) => row.map(fromColumn) as Columns),
  transaction: (work) => storage.transactionSync(work),
});

const fromColumn = (value: unknown) => (value instanceof ArrayBuffer ? new Uint8Array(value) : value);
