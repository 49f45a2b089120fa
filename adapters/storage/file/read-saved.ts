import type { SqlJsStatic } from "sql.js";
import { TidemarkError } from "../../tidemark-error.js";
import type { Change } from "../sqlite/change.js";
import { SqlJsDriver } from "../sqlite/sql-js-driver.js";
import { decodeLines, type JournalPosition, journalStart } from "./journal-lines.js";
import { decodeChanges, markOf } from "./record.js";
import { digestOf, sealOf } from "./seal.js";
import type { StoreFiles } from "./store-files.js";

export interface Snapshot {
  readonly driver: SqlJsDriver;
  readonly digest: string;
  readonly bytes: number;
}

export function openSnapshot(sqlJs: SqlJsStatic, { name }: StoreFiles, image: Buffer): Snapshot {
  const digest = digestOf(image);
  const seal = sealOf(image, digest);
  const damaged = (why: string) => new TidemarkError("STORE_DAMAGED", `${name} is damaged: ${why}. Restore a backup.`);
  if (seal === "broken") throw damaged("its checksum does not match");
  const driver = SqlJsDriver.open(sqlJs, name, image);
  const [finding] = seal === "none" ? driver.check() : [];
  if (finding === undefined) return { driver, digest, bytes: image.length };
  driver.close();
  throw damaged(finding);
}

export interface JournalChanges {
  /** The changes that the snapshot lacks. */
  readonly changes: Iterable<Change>;
  /** Where the journal goes on: at its start if it is empty or spent. */
  readonly end: JournalPosition;
}

/** Reads the journal's `bytes`, which begin at `from`, beside the snapshot with this digest, if there is one. */
export function readJournal(
  { name, journal }: StoreFiles,
  digest: string | undefined,
  bytes: Buffer = Buffer.alloc(0),
  from = journalStart,
): JournalChanges {
  const { records, end, isDamaged } = decodeLines(from, bytes);
  if (isDamaged) {
    throw new TidemarkError(
      "STORE_DAMAGED",
      `${name} has a journal that is damaged from byte ${end.offset} on. Restore a backup, or give up the later ` +
        `writes by cutting "${journal}" to that length.`,
    );
  }
  const namesSnapshot = (record: Buffer | undefined) => digest !== undefined && record?.toString() === markOf(digest);
  if (from.offset > 0 || records.length === 0 || namesSnapshot(records[0]))
    return { changes: decodeChanges(records), end };
  if (namesSnapshot(records.at(-1))) return { changes: [], end: journalStart };
  const why =
    digest === undefined ? "is missing or empty, but has a journal" : "has a journal from another database file";
  throw new TidemarkError(
    "STORE_DAMAGED",
    `${name} ${why}. Put the right file back, or give up the journal's writes by moving "${journal}" away.`,
  );
}
