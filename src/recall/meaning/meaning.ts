import { LRUCache } from "lru-cache";
import { messageOf, TidemarkError } from "../../../adapters/tidemark-error.js";
import { afterFailure, closedBreaker, pauseLeft } from "../../../core/compaction/breaker.js";
import type { Embedder } from "../../../core/ports/embedder.js";
import type { OwnerScope } from "../../../core/ports/store.js";
import type { Vector } from "../../../core/recall/meaning/vector.js";
import type { Archive } from "../../archive/archive.js";
import type { Runtime } from "../../engine/runtime.js";
import { BlockCache } from "./block-cache.js";
import { compareVectors, type VectorResult, type VectorSearch } from "./compare-vectors.js";
import { EmbedderCalls } from "./embedder-calls.js";
import { Indexer } from "./indexer.js";

/** So that not every search waits for an embedder that is down. */
const QUERY_BREAKER = { breakerFailures: 3, breakerCooldownMs: 30_000 };
const KEPT_QUERIES = { max: 200, ttl: 300_000 };

/** What an engine with an embedder has for recall by meaning. */
export class Meaning {
  readonly calls: EmbedderCalls;
  readonly indexer: Indexer;
  readonly blocks: BlockCache;
  /** The pages of one search cost one call, and agree. */
  private readonly queries = new LRUCache<string, Vector>(KEPT_QUERIES);
  private readonly asking = new Set<AbortController>();
  private breaker = closedBreaker;
  private lastFailure = "";

  constructor(
    private readonly runtime: Runtime,
    embedder: Embedder,
  ) {
    this.calls = new EmbedderCalls(embedder, runtime.settings.embedding);
    this.indexer = new Indexer(runtime, this.calls);
    this.blocks = new BlockCache(runtime.settings.embedding.cacheBytes);
  }

  /** Fails with `EMBEDDER_FAILED` if the embedder is down or slow. */
  async embedQuery(owner: string, text: string): Promise<Vector> {
    const { runtime } = this;
    const name = JSON.stringify([owner, text]);
    const known = this.queries.get(name);
    if (known && known.values.length === this.calls.dimensions) return known;
    if (pauseLeft(this.breaker, runtime.now(), QUERY_BREAKER) > 0)
      throw new TidemarkError("EMBEDDER_FAILED", this.lastFailure);
    try {
      const [vector] = (await this.whileOpen((signal) => this.calls.embed([text], { purpose: "query", signal }))) as [
        Vector,
      ];
      this.breaker = closedBreaker;
      this.queries.set(name, vector);
      this.indexer.wake();
      return vector;
    } catch (error) {
      this.breaker = afterFailure(this.breaker, runtime.now());
      this.lastFailure = messageOf(error);
      throw error;
    }
  }

  search(archive: Archive, search: VectorSearch): Promise<VectorResult> {
    return compareVectors(this, archive, search);
  }

  probe(): Promise<number> {
    return this.whileOpen((signal) => this.calls.probe(signal));
  }

  /** Runs `remove`, which deletes the sessions of `scope`, and leaves nothing of them in the store or in memory. */
  async deleting(scope: OwnerScope, remove: () => Promise<void>): Promise<void> {
    await this.indexer.deleting(scope, remove);
    this.blocks.clear();
    this.queries.clear();
  }

  close(): Promise<void> {
    for (const controller of this.asking) controller.abort();
    return this.indexer.close();
  }

  private async whileOpen<Value>(ask: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const { queues } = this.runtime;
    const controller = new AbortController();
    queues.assertOpen();
    this.asking.add(controller);
    try {
      return await ask(controller.signal);
    } catch (error) {
      queues.assertOpen();
      throw error;
    } finally {
      this.asking.delete(controller);
    }
  }
}
