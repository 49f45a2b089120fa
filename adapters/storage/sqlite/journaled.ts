import type { Connection } from "../../../core/ports/store.js";
import { messageOf, TidemarkError } from "../../tidemark-error.js";
import { connect } from "./connect.js";
import type { SqlJsDriver } from "./sql-js-driver.js";
import { type Change, Tables } from "./tables.js";

/** Where a database in memory is kept: a snapshot, and the records written since. Calls never overlap. */
export interface Persistence {
  /** Adds a record (JSON on one line) to the journal, durably. If it rejects, the record is not there. */
  append(record: string): Promise<void>;
  /** Replaces the snapshot and empties the journal, both or neither. May write into `image`. */
  snapshot(image: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

/** What a persistence held when it was opened. */
export interface Saved {
  /** Opened on the snapshot. */
  readonly driver: SqlJsDriver;
  readonly snapshotBytes: number;
  readonly records: Iterable<string>;
}

/** A snapshot is due when the journal outgrows both this and the last one, so each write pays a constant share. */
const smallestJournal = 4_000_000;

/** A connection that journals each change, then applies it. It takes over the driver and the persistence. */
export async function connectJournaled(name: string, saved: Saved, persistence: Persistence): Promise<Connection> {
  const backend = new Journaled(name, saved.driver, persistence, saved.snapshotBytes);
  await backend.recover(saved.records);
  return connect(backend);
}

class Journaled {
  private readonly current: Tables;
  private queue: Promise<unknown> = Promise.resolve();
  private journalChars = 0;
  private snapshotAt: number;
  /** Whether the saved bytes hold something that must go: a removed session, or a record that could not be applied. */
  private mustErase = false;

  constructor(
    readonly name: string,
    private readonly driver: SqlJsDriver,
    private readonly persistence: Persistence,
    snapshotBytes: number,
  ) {
    this.current = new Tables(driver);
    this.snapshotAt = Math.max(smallestJournal, snapshotBytes);
  }

  async recover(records: Iterable<string>): Promise<void> {
    for (const record of records) {
      const change: Change = JSON.parse(record);
      this.current.apply(change);
      this.journalChars += record.length;
      this.mustErase ||= change.type === "remove";
    }
    if (this.mustErase) await this.trySnapshot();
  }

  tables(): Tables {
    return this.current;
  }

  write(change: Change): Promise<boolean> {
    return this.inTurn(async () => {
      const isAccepted = this.current.accepts(change);
      if (isAccepted) await this.commit(change);
      if (change.type === "remove") await this.erase();
      else if (this.journalChars > this.snapshotAt) await this.trySnapshot();
      return isAccepted;
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      try {
        if (this.journalChars > 0) await this.snapshot();
      } catch (cause) {
        throw this.failure(cause, "is closed and has lost nothing, but its latest writes are only in its journal");
      } finally {
        this.driver.close();
        await this.persistence.close();
      }
    });
  }

  private async commit(change: Change): Promise<void> {
    const record = JSON.stringify(change);
    await this.persistence.append(record);
    this.journalChars += record.length;
    try {
      this.current.apply(change);
      this.mustErase ||= change.type === "remove";
    } catch (error) {
      this.mustErase = true;
      await this.trySnapshot();
      throw error;
    }
  }

  private async erase(): Promise<void> {
    try {
      if (this.mustErase) await this.snapshot();
    } catch (cause) {
      throw this.failure(cause, "has deleted the session but still holds its bytes. Delete it again to erase them");
    }
  }

  /** The journal has everything, so a snapshot that finds no room can wait. */
  private async trySnapshot(): Promise<void> {
    try {
      await this.snapshot();
    } catch {
      this.snapshotAt = this.journalChars + Math.max(smallestJournal, this.journalChars / 4);
    }
  }

  private async snapshot(): Promise<void> {
    if (this.mustErase) this.driver.scrub();
    const image = this.driver.image();
    const bytes = image.length;
    await this.persistence.snapshot(image);
    this.journalChars = 0;
    this.snapshotAt = Math.max(smallestJournal, bytes);
    this.mustErase = false;
  }

  private failure(cause: unknown, what: string): TidemarkError {
    const code = cause instanceof TidemarkError ? cause.code : "STORE_FAILED";
    return new TidemarkError(code, `${this.name} ${what}. ${messageOf(cause)}`, { cause });
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
