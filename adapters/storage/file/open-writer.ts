import type { SqlJsStatic } from "sql.js";
import type { Connection } from "../../../core/ports/store.js";
import { connectJournaled } from "../sqlite/journaled.js";
import { SqlJsDriver } from "../sqlite/sql-js-driver.js";
import { FilePersistence } from "./file-persistence.js";
import { lock } from "./lock.js";
import { openSnapshot, readJournal } from "./read-saved.js";
import { makeFolders, readFrom, type StoreFiles } from "./store-files.js";

/** Takes the lock, creates the store or recovers it, and changes no file unless all of them are sound. */
export async function openWriter(sqlJs: SqlJsStatic, files: StoreFiles): Promise<Connection> {
  await makeFolders(files.snapshot);
  const held = await lock(files);
  let driver: SqlJsDriver | undefined;
  let persistence: FilePersistence | undefined;
  try {
    const image = readFrom(files.snapshot);
    const snapshot = image?.length ? openSnapshot(sqlJs, files, image) : undefined;
    driver = snapshot?.driver ?? SqlJsDriver.open(sqlJs, files.name);
    const { changes, end } = readJournal(files, snapshot?.digest, readFrom(files.journal));

    persistence = new FilePersistence(files, held, snapshot?.digest ?? "", end);
    await persistence.tidy();
    if (!snapshot) await persistence.snapshot(driver.image());
    return await connectJournaled(files.name, { driver, changes, snapshotBytes: snapshot?.bytes ?? 0 }, persistence);
  } catch (error) {
    driver?.close();
    await (persistence?.close() ?? held.release());
    throw error;
  }
}
