import type { Store } from "../../core/ports/store.js";
import { connectDriver } from "./sqlite/connect.js";
import { loadSqlJs } from "./sqlite/load-sql-js.js";
import { SqlJsDriver } from "./sqlite/sql-js-driver.js";
import { storeError } from "./store-error.js";

const name = "The in-memory store";

/** An archive that lasts as long as its engine. */
export const memoryStore = (): Store => ({
  async open() {
    try {
      const driver = SqlJsDriver.open(await loadSqlJs(), name);
      return connectDriver(name, driver, () => driver.close());
    } catch (error) {
      throw storeError(name, error);
    }
  },
});
