import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileStore } from "../../adapters/storage/file-store.js";
import { oneAtATime } from "../../adapters/storage/sqlite/one-at-a-time.js";
import { hasCode } from "../../adapters/tidemark-error.js";
import type { Connection, Store } from "../../core/ports/store.js";

export interface Timing {
  /** How often a holder looks whether the file is wanted, and a waiter whether it is free. */
  readonly pollMs: number;
  /** A holder lets go by itself after this long without use, so that `tidemark import` and `delete` get a turn. */
  readonly idleMs: number;
  /** How long a waiter keeps asking before it gives up with `STORE_LOCKED`. */
  readonly patienceMs: number;
}

const TIMING: Timing = { pollMs: 100, idleMs: 30_000, patienceMs: 30_000 };

/**
 * A file store that several processes write in turns. Whoever needs the file while another has it leaves a mark beside
 * it, and the holder closes it between two operations. The engine checks revisions, so it may lose the file at any time.
 */
export const sharedFileStore = (path: string, timing: Timing = TIMING): Store => ({
  async open() {
    const turns = new Turns(path, timing);
    return {
      append: (change) => turns.use((store) => store.append(change)),
      put: (key, rows) => turns.use((store) => store.put(key, rows)),
      read: (key, kind, first, last) => turns.use((store) => store.read(key, kind, first, last)),
      list: (filter) => turns.use((store) => store.list(filter)),
      remove: (filter) => turns.use((store) => store.remove(filter)),
      postings: (scope, terms) => turns.use((store) => store.postings(scope, terms)),
      reindex: (key, index) => turns.use((store) => store.reindex(key, index)),
      check: () => turns.use((store) => store.check()),
      close: () => turns.inOrder(() => turns.release()),
    };
  },
});

class Turns {
  readonly inOrder = oneAtATime();
  private readonly mark: string;
  private held: Connection | undefined;
  private watch: NodeJS.Timeout | undefined;
  private lastUse = 0;

  constructor(
    private readonly path: string,
    private readonly timing: Timing,
  ) {
    this.mark = `${path}.wanted`;
  }

  use<Value>(work: (store: Connection) => Promise<Value>): Promise<Value> {
    return this.inOrder(async () => {
      this.held ??= await this.acquire();
      this.lastUse = Date.now();
      return work(this.held);
    });
  }

  async release(): Promise<void> {
    const { held } = this;
    this.held = undefined;
    clearInterval(this.watch);
    await held?.close();
  }

  private async acquire(): Promise<Connection> {
    const { pollMs, patienceMs } = this.timing;
    // Whoever asked first gets a head start. The mark may also be left from a process that is gone.
    for (let polls = 0; polls < 10 && existsSync(this.mark); polls++) await sleep(pollMs);
    const deadline = Date.now() + patienceMs;
    for (;;) {
      try {
        const store = await fileStore(this.path).open();
        await rm(this.mark, { force: true });
        this.watch = setInterval(() => this.yieldIfDue(), pollMs).unref();
        return store;
      } catch (error) {
        if (!hasCode(error, "STORE_LOCKED") || Date.now() > deadline) throw error;
        await writeFile(this.mark, "");
        await sleep(pollMs);
      }
    }
  }

  private yieldIfDue(): void {
    if (!existsSync(this.mark) && Date.now() - this.lastUse < this.timing.idleMs) return;
    clearInterval(this.watch);
    // A close that fails has lost nothing: the next holder reads the journal.
    this.inOrder(() => this.release()).catch(() => {});
  }
}
