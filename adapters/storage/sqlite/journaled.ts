import type { Connection } from "../../../core/ports/store.js";
import { messageOf, TidemarkError } from "../../tidemark-error.js";
import { type Change, sizeOf, type Write } from "./change.js";
import { connect } from "./connect.js";
import { oneAtATime } from "./one-at-a-time.js";
import type { SqlJsDriver } from "./sql-js-driver.js";
import { Tables } from "./tables.js";

/** Where a database in memory is kept: a snapshot, and the changes since. Calls never overlap. */
export interface Persistence {
  /** Adds a change, which is plain cloneable data, to the journal, durably. If it rejects, the change is not there. */
  append(change: Change): Promise<void>;
  /** Replaces the snapshot and empties the journal, both or neither. May write into `image`. */
  snapshot(image: Uint8Array): Promise<void>;
  /** Where what is saved differs from what was written, a sentence each. */
  check?(): string[];
  close(): Promise<void>;
}

/** What a persistence held when it was opened. */
export interface Saved {
  /** Opened on the snapshot. */
  readonly driver: SqlJsDriver;
  readonly snapshotBytes: number;
  readonly changes: Iterable<Change>;
}

/** A snapshot is due when the journal outgrows both this and the last one, so each write pays a constant share. */
const smallestJournal = 4_000_000;
/** More than the database usually grows by. */
const growthPerJournalByte = 2;

/** A connection that journals each change, then applies it. It takes over the driver and the persistence. */
export async function connectJournaled(name: string, saved: Saved, persistence: Persistence): Promise<Connection> {
  const backend = new Journaled(name, saved.driver, persistence, saved.snapshotBytes);
  await backend.recover(saved.changes);
  return connect(backend);
}

/** A database in memory that is kept in step with a journal. */
export class Journaled {
  private readonly current: Tables;
  private readonly inTurn = oneAtATime();
  private journalBytes = 0;
  private snapshotAt: number;
  /** Whether what is saved still has the bytes of a removed session. */
  private mustErase = false;
  /** Whether the journal ends in a change that the tables lack. */
  hasUnapplied = false;

  constructor(
    readonly name: string,
    private readonly driver: SqlJsDriver,
    private readonly persistence: Persistence,
    snapshotBytes: number,
  ) {
    this.current = new Tables(driver);
    this.snapshotAt = Math.max(smallestJournal, snapshotBytes);
  }

  async recover(changes: Iterable<Change>): Promise<void> {
    for (const change of changes) {
      this.current.apply(change);
      this.journalBytes += sizeOf(change);
      this.mustErase ||= change.type === "remove";
    }
    if (this.mustErase) await this.trySnapshot();
  }

  tables(): Tables {
    return this.current;
  }

  write(write: Write): Promise<boolean> {
    return this.inTurn(async () => {
      const change = this.current.plan(write);
      if (change) await this.commit(change);
      if (write.type === "remove") await this.erase();
      else if (this.journalBytes > this.snapshotAt) await this.trySnapshot();
      return change !== undefined;
    });
  }

  check(): Promise<string[]> {
    return this.inTurn(async () => this.persistence.check?.() ?? []);
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      try {
        if (this.journalBytes > 0) await this.snapshot();
      } catch (cause) {
        throw this.failure(cause, "is closed and has lost nothing, but its latest writes are only in its journal");
      } finally {
        this.driver.close();
        await this.persistence.close();
      }
    });
  }

  private async commit(change: Change): Promise<void> {
    // A journal must not go on after a change that was not applied: what follows was planned without it.
    if (this.hasUnapplied) await this.snapshot();
    await this.persistence.append(change);
    const bytes = sizeOf(change);
    this.journalBytes += bytes;
    try {
      if (bytes > this.snapshotAt) this.makeRoom(this.driver.image(), bytes);
      this.current.apply(change);
      this.mustErase ||= change.type === "remove";
    } catch (error) {
      this.hasUnapplied = true;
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
      const image = await this.snapshot();
      this.makeRoom(image, this.snapshotAt);
    } catch {
      this.snapshotAt = this.journalBytes + Math.max(smallestJournal, this.journalBytes / 4);
    }
  }

  private makeRoom(image: Uint8Array, journalBytes: number): void {
    this.driver.reserve(image, image.length + growthPerJournalByte * journalBytes);
  }

  private async snapshot(): Promise<Uint8Array> {
    if (this.mustErase) this.driver.scrub();
    const image = this.driver.image();
    await this.persistence.snapshot(image);
    this.journalBytes = 0;
    this.snapshotAt = Math.max(smallestJournal, image.length);
    this.mustErase = false;
    this.hasUnapplied = false;
    return image;
  }

  private failure(cause: unknown, what: string): TidemarkError {
    const code = cause instanceof TidemarkError ? cause.code : "STORE_FAILED";
    return new TidemarkError(code, `${this.name} ${what}. ${messageOf(cause)}`, { cause });
  }
}
