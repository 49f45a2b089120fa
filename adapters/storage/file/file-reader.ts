import { statSync } from "node:fs";
import type { SqlJsStatic } from "sql.js";
import { TidemarkError } from "../../tidemark-error.js";
import type { Backend } from "../sqlite/connect.js";
import { Tables } from "../sqlite/tables.js";
import { type JournalPosition, journalStart } from "./journal-lines.js";
import { openSnapshot, readJournal, type Snapshot } from "./read-saved.js";
import { headerBytes } from "./seal.js";
import { readFrom, type StoreFiles } from "./store-files.js";

interface Copy extends Snapshot {
  /** Which snapshot file it was made from. */
  readonly version: string;
  readonly tables: Tables;
  end: JournalPosition;
}

/** Follows a store from outside. It takes no lock and changes no file. */
export class FileReader implements Backend {
  readonly name: string;
  private copy: Copy | undefined;

  constructor(
    private readonly sqlJs: SqlJsStatic,
    private readonly files: StoreFiles,
  ) {
    this.name = files.name;
  }

  /** The tables with every write that was acknowledged before this call. */
  tables(): Tables {
    try {
      return this.follow() ?? this.load();
    } catch {
      // A writer that takes back a failed write can make the journal look damaged for a moment. Real damage stays.
      return this.load();
    }
  }

  write(): never {
    throw new TidemarkError(
      "STORE_READ_ONLY",
      `${this.name} was opened with { readOnly: true }, so it takes no writes.`,
    );
  }

  close(): void {
    this.copy?.driver.close();
    this.copy = undefined;
  }

  /** Catches up from the journal alone, if the snapshot is still the same. */
  private follow(): Tables | undefined {
    const { copy } = this;
    if (!copy) return undefined;
    const journal = readFrom(this.files.journal, copy.end.offset);
    const isCut = !journal && copy.end.offset > 0;
    return isCut || this.version() !== copy.version ? undefined : this.replay(copy, journal);
  }

  /** A journal belongs to the snapshot that was in place both before and after it was read. */
  private load(): Tables {
    this.close();
    for (;;) {
      const version = this.version();
      const image = readFrom(this.files.snapshot);
      const journal = readFrom(this.files.journal);
      if (this.version() !== version) continue;
      if (!image?.length) {
        readJournal(this.files, undefined, journal);
        throw new TidemarkError("STORE_NOT_FOUND", `${this.name} ${image ? "is an empty file" : "does not exist"}.`);
      }
      const snapshot = openSnapshot(this.sqlJs, this.files, image);
      this.copy = { ...snapshot, version, tables: new Tables(snapshot.driver), end: journalStart };
      return this.replay(this.copy, journal);
    }
  }

  private replay(copy: Copy, journal: Buffer | undefined): Tables {
    try {
      const { changes, end } = readJournal(this.files, copy.digest, journal, copy.end);
      for (const change of changes) copy.tables.apply(change);
      copy.end = end;
      return copy.tables;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private version(): string {
    const stats = statSync(this.files.snapshot, { bigint: true, throwIfNoEntry: false });
    // The header has the checksum. The rest would not do alone: inodes are reused, and times are coarse.
    const header = readFrom(this.files.snapshot, 0, headerBytes)?.toString("hex");
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeNs} ${header}`;
  }
}
