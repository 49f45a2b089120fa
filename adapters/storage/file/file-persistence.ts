import { closeSync, existsSync, fdatasync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { promisify } from "node:util";
import type { Change } from "../sqlite/change.js";
import type { Persistence } from "../sqlite/journaled.js";
import { decodeLines, encodeLine, type JournalPosition, journalStart } from "./journal-lines.js";
import type { Lock } from "./lock.js";
import { encodeChange, markOf } from "./record.js";
import { digestOf, seal } from "./seal.js";
import { privateFile, readFrom, type StoreFiles, syncEntry, writeDurably } from "./store-files.js";

const sync = promisify(fdatasync);

/** The writer's side of a store's files. A crash between any two steps leaves them readable. */
export class FilePersistence implements Persistence {
  /** Open only while the file is known to end at `end`. */
  private journal: number | undefined;

  constructor(
    private readonly files: StoreFiles,
    private readonly lock: Lock,
    private digest: string,
    private end: JournalPosition,
  ) {}

  /** Clears away what a crash left: half a snapshot, half a line, or a journal that is spent. */
  async tidy(): Promise<void> {
    await rm(this.files.draft, { force: true });
    if (this.end.offset > 0) this.journal = this.openJournal();
    else await this.removeJournal();
  }

  async append(change: Change): Promise<void> {
    const record = encodeChange(change);
    this.lock.assertHeld();
    if (this.end.offset === 0) await this.startJournal();
    await this.writeLine(record);
    this.lock.assertHeld();
  }

  async snapshot(image: Uint8Array): Promise<void> {
    const { draft, snapshot } = this.files;
    const bytes = Buffer.from(image.buffer, image.byteOffset, image.length);
    const digest = digestOf(bytes);
    seal(bytes, digest);
    this.lock.assertHeld();
    try {
      await writeDurably(draft, bytes);
      this.lock.assertHeld();
      if (this.end.offset > 0) await this.writeLine([markOf(digest)]);
      else await this.removeJournal();
      await rename(draft, snapshot);
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
    this.digest = digest;
    this.end = journalStart;
    await syncEntry(snapshot);
    await this.removeJournal();
  }

  check(): string[] {
    const { snapshot, journal } = this.files;
    const image = readFrom(snapshot);
    const { end } = decodeLines(journalStart, readFrom(journal, 0, this.end.offset) ?? Buffer.alloc(0));
    const changed = (file: string) => `"${file}" is not as it was written.`;
    return [
      ...(image && digestOf(image) === this.digest ? [] : [changed(snapshot)]),
      ...(end.checksum === this.end.checksum ? [] : [changed(journal)]),
    ];
  }

  async close(): Promise<void> {
    this.closeJournal();
    await this.lock.release();
  }

  /** Deletes a journal that is spent, once the snapshot that took its place is sure to last. */
  private async removeJournal(): Promise<void> {
    this.closeJournal();
    if (!existsSync(this.files.journal)) return;
    await syncEntry(this.files.snapshot);
    await rm(this.files.journal, { force: true });
    await syncEntry(this.files.journal);
  }

  private async startJournal(): Promise<void> {
    await this.removeJournal();
    this.journal = this.openJournal();
    await syncEntry(this.files.journal);
    await this.writeLine([markOf(this.digest)]);
  }

  private async writeLine(record: readonly string[]): Promise<void> {
    const { bytes, end } = encodeLine(this.end, record);
    this.journal ??= this.openJournal();
    try {
      writeFileSync(this.journal, bytes);
      await sync(this.journal);
      this.end = end;
    } catch (error) {
      // Opening cuts off what was written. If that fails as well, the next write tries again.
      this.closeJournal();
      this.journal = this.openJournal();
      throw error;
    }
  }

  /** Opens the journal for appending, without whatever follows its last sound line. */
  private openJournal(): number {
    const { journal } = this.files;
    const file = openSync(journal, this.end.offset === 0 ? "w" : "r+", privateFile);
    try {
      ftruncateSync(file, this.end.offset);
    } finally {
      closeSync(file);
    }
    return openSync(journal, "a");
  }

  private closeJournal(): void {
    const file = this.journal;
    this.journal = undefined;
    if (file !== undefined) closeSync(file);
  }
}
