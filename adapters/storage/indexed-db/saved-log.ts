import { TidemarkError } from "../../tidemark-error.js";
import type { Change } from "../sqlite/change.js";
import type { Persistence } from "../sqlite/journaled.js";

const version = 1;
const records = "log";

/** A snapshot replaces all records before it, so only the first can be one. Part of the stored format. */
type LogRecord = { readonly position: number; readonly image?: Uint8Array; readonly change?: Change };

/** What was saved since the last look. */
export interface News {
  /** Replaces all that came before. */
  readonly image: Uint8Array | undefined;
  readonly changes: readonly Change[];
}

/** The code of a write that was refused because another tab wrote first. It is retried, and never reaches the user. */
export const overtaken = "STORE_OVERTAKEN";

/**
 * Numbered records in IndexedDB, shared by all tabs and workers of an origin. Only one that has read every record can
 * add the next. That is checked in the transaction that adds it, so there is no lock for a stalled tab to keep.
 */
export class SavedLog implements Persistence {
  private position = 0;
  private isLost = false;

  private constructor(
    private readonly database: IDBDatabase,
    private readonly name: string,
  ) {
    // An open connection would block whoever deletes or upgrades the database.
    database.onversionchange = database.onclose = () => {
      this.isLost = true;
      database.close();
    };
  }

  static open(databaseName: string, name: string): Promise<SavedLog> {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(databaseName, version);
      request.onupgradeneeded = () => request.result.createObjectStore(records, { keyPath: "position" });
      request.onsuccess = () => resolve(new SavedLog(request.result, name));
      request.onerror = () =>
        reject(
          request.error?.name === "VersionError"
            ? new TidemarkError("STORE_TOO_NEW", `${name} was written by a later release. Upgrade tidemark.`)
            : explained(name, request.error),
        );
    });
  }

  async news(): Promise<News> {
    const log = this.begin("readonly");
    const request: IDBRequest<LogRecord[]> = log.getAll(this.unread());
    await this.completion(log);
    const found = request.result;
    const image = found[0]?.image;
    const last = found.at(-1)?.position ?? this.position;
    const changes = found.flatMap(({ change }) => change ?? []);
    if (changes.length !== last - (image ? (found[0]?.position ?? 0) : this.position)) {
      throw new TidemarkError("STORE_DAMAGED", `${this.name} is damaged: some of its records are missing.`);
    }
    this.position = last;
    return { image, changes };
  }

  /** Makes all that is saved news again. */
  rewind(): void {
    this.position = 0;
  }

  append(change: Change): Promise<void> {
    return this.add({ position: this.position + 1, change });
  }

  snapshot(image: Uint8Array): Promise<void> {
    return this.add({ position: this.position + 1, image });
  }

  async close(): Promise<void> {
    this.database.close();
  }

  private async add(record: LogRecord): Promise<void> {
    const log = this.begin("readwrite");
    const unread = log.count(this.unread());
    unread.onsuccess = () => {
      if (unread.result > 0) return;
      if (record.image) log.clear();
      log.add(record);
    };
    await this.completion(log);
    if (unread.result > 0) throw new TidemarkError(overtaken, "Another tab wrote first.");
    this.position = record.position;
  }

  private unread(): IDBKeyRange {
    return IDBKeyRange.lowerBound(this.position, true);
  }

  private begin(mode: IDBTransactionMode): IDBObjectStore {
    if (this.isLost) {
      const message = `${this.name} was deleted, cleared or upgraded while it was open. Create a new engine.`;
      throw new TidemarkError("STORE_FAILED", message);
    }
    return this.database.transaction(records, mode, { durability: "strict" }).objectStore(records);
  }

  private completion({ transaction }: IDBObjectStore): Promise<void> {
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(explained(this.name, transaction.error));
    });
  }
}

function explained(name: string, cause: DOMException | null): Error | null {
  if (cause?.name !== "QuotaExceededError") return cause;
  const message = `${name} is out of room: the browser's quota for this site is used up. Free some, and call again.`;
  return new TidemarkError("STORE_FAILED", message, { cause });
}
