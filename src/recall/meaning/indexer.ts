import { hasCode, messageOf } from "../../../adapters/tidemark-error.js";
import { afterFailure, closedBreaker, pauseLeft } from "../../../core/compaction/breaker.js";
import type { OwnerScope, SessionKey } from "../../../core/ports/store.js";
import { Archive } from "../../archive/archive.js";
import { throwIfAborted, untilAborted } from "../../engine/abort.js";
import { Queues } from "../../engine/queues.js";
import type { Runtime } from "../../engine/runtime.js";
import { nameOf } from "../../engine/session-cache.js";
import { type Batch, embedBatch } from "./embed-batch.js";
import type { EmbedderCalls } from "./embedder-calls.js";
import { type Position, START } from "./vector-rows.js";

/** The pause after a failure doubles with each one in a row. */
const PAUSE_MS = { first: 5_000, longest: 600_000 };
/** The queue of writes and deletions. No session's queue has this name. */
const WRITES = "";

const isWithin = (key: SessionKey, { owner, id = key.id }: OwnerScope) => key.owner === owner && key.id === id;

/** Lets turns and everything else that is waiting go first. */
const giveWay = () => new Promise((resolve) => setTimeout(resolve));

/** Gives sessions their vectors, a batch at a time, beside their turns and never in their queues. */
export class Indexer {
  private readonly queues = new Queues();
  private readonly waiting = new Map<string, SessionKey>();
  private readonly running = new Map<AbortController, SessionKey>();
  private breaker = closedBreaker;
  private isWorking = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly calls: EmbedderCalls,
  ) {}

  /** Notes that a session has grown, and returns at once. */
  follow(key: SessionKey): void {
    this.waiting.set(nameOf(key), key);
    this.wake();
  }

  /** Takes up what is waiting, unless a failure's pause still lasts. No timer does: it would keep the process alive. */
  wake(): void {
    const breakerCooldownMs = Math.min(PAUSE_MS.longest, PAUSE_MS.first * 2 ** (this.breaker.failures - 1));
    if (this.isWorking || this.waiting.size === 0) return;
    if (pauseLeft(this.breaker, this.runtime.now(), { breakerFailures: 1, breakerCooldownMs }) === 0) void this.work();
  }

  /** One batch of a session. Deleting the session makes it the last; closing the engine makes it fail. */
  async batch(key: SessionKey, from?: Position, outer?: AbortSignal): Promise<Batch> {
    const { runtime, calls, queues } = this;
    const controller = new AbortController();
    const { signal } = controller;
    const guarded = (write: () => Promise<boolean>) => queues.run(WRITES, async () => !signal.aborted && write());
    const job = { runtime, calls, signal, guarded, archive: new Archive(runtime, key) };
    this.running.set(controller, key);
    try {
      await giveWay();
      const batch = await untilAborted(
        queues.run(nameOf(key), () => embedBatch(job, from), signal),
        outer,
      );
      throwIfAborted(signal);
      return batch;
    } catch (error) {
      runtime.queues.assertOpen();
      if (!signal.aborted) throw error;
      return { position: from ?? START, added: 0, isLast: true };
    } finally {
      controller.abort();
      this.running.delete(controller);
    }
  }

  /** Runs `remove`, which deletes the sessions of `scope`, so that none of their vectors is written afterwards. */
  deleting(scope: OwnerScope, remove: () => Promise<void>): Promise<void> {
    return this.queues.run(WRITES, () => {
      for (const [name, key] of this.waiting) if (isWithin(key, scope)) this.waiting.delete(name);
      for (const [controller, key] of this.running) if (isWithin(key, scope)) controller.abort();
      return remove();
    });
  }

  /** Waits for a write under way, but not for the embedder. */
  close(): Promise<void> {
    this.waiting.clear();
    for (const controller of this.running.keys()) controller.abort();
    return this.queues.close();
  }

  /** A session with more to do goes to the back, so that a long one holds up no other. */
  private async work(): Promise<void> {
    this.isWorking = true;
    for (const [name, key] of this.waiting) {
      this.waiting.delete(name);
      try {
        if (!(await this.batch(key)).isLast) this.waiting.set(name, key);
        this.breaker = closedBreaker;
      } catch (error) {
        if (!hasCode(error, "CLOSED")) this.postpone(key, error);
        break;
      }
    }
    this.isWorking = false;
  }

  private postpone(key: SessionKey, error: unknown): void {
    this.waiting.set(nameOf(key), key);
    this.breaker = afterFailure(this.breaker, this.runtime.now());
    const message = `New messages have no vectors yet; a later turn tries again. ${messageOf(error)}`;
    this.runtime.emit(key, { type: "warning", code: "EMBEDDING_FAILED", message });
  }
}
