import type { Store } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import { TidemarkError } from "../tidemark-error.js";
import { Replica } from "./indexed-db/replica.js";
import { SavedLog } from "./indexed-db/saved-log.js";
import { connect } from "./sqlite/connect.js";
import { loadSqlJs } from "./sqlite/load-sql-js.js";
import { storeError } from "./store-error.js";

/**
 * An archive in the IndexedDB database `tidemark:<name>`. Each write is on disk before it is acknowledged. Any number
 * of tabs and workers may have it open.
 */
export function indexedDbStore(name: string): Store {
  if (typeof name !== "string" || name === "") {
    throw new TidemarkError("INVALID_OPTION", `indexedDbStore: expected a name, got ${showValue(name)}.`);
  }
  const subject = `The IndexedDB store ${showValue(name)}`;
  return {
    async open() {
      let replica: Replica | undefined;
      try {
        if (typeof indexedDB === "undefined")
          throw new Error("there is no IndexedDB here. Open it in a page or worker.");
        replica = new Replica(subject, await loadSqlJs(), await SavedLog.open(`tidemark:${name}`, subject));
        await replica.refresh();
        return connect(replica);
      } catch (error) {
        await replica?.close();
        throw storeError(subject, error);
      }
    },
  };
}
