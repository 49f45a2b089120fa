import type { CheckpointSettings } from "../../adapters/config/schema/checkpoint.js";
import { storeSink } from "../../adapters/sinks/store-sink.js";
import { rowOf } from "../../core/checkpoint/blocks.js";
import { type Family, familyOf } from "../../core/checkpoint/family.js";
import type { Progress } from "../../core/checkpoint/progress.js";
import type { CheckpointSink } from "../../core/ports/checkpoint.js";
import type { Connection, SessionKey } from "../../core/ports/store.js";
import { hashText } from "../../core/transcript/fingerprint.js";

const PROGRESS = "checkpoint";
const RECEIPT = "checkpoint-receipt";

/** One session's place in a chain: its root, the sink, and what the engine's store remembers of writing there. */
export class Chain {
  readonly root: SessionKey;
  readonly sink: CheckpointSink;
  /** Whether the sink is the engine's own store. */
  readonly isInStore: boolean;
  private readonly sinkHash: string;

  private constructor(
    private readonly store: Connection,
    readonly key: SessionKey,
    private readonly family: Family,
    sink: "store" | CheckpointSink,
    readonly settings: CheckpointSettings,
  ) {
    this.root = { owner: key.owner, id: family.root };
    this.isInStore = sink === "store";
    this.sink = sink === "store" ? storeSink(store, key.owner, family) : sink;
    this.sinkHash = hashText(JSON.stringify(sink === "store" ? sink : [sink.name, settings.category]));
  }

  /** `parent` is the one given to the session's handle, which the store may not hold yet. */
  static async open(
    store: Connection,
    key: SessionKey,
    parent: string | undefined,
    sink: "store" | CheckpointSink,
    settings: CheckpointSettings,
  ): Promise<Chain> {
    const sessions = await store.list({ owner: key.owner });
    const family = familyOf(key.id, parent === undefined ? sessions : [...sessions, { id: key.id, parent }]);
    return new Chain(store, key, family, sink, settings);
  }

  /** A session's checkpoints in this sink, oldest first. */
  async progressOf(id: string): Promise<Progress[]> {
    return (await this.allProgress(id)).filter(({ sink }) => sink === this.sinkHash);
  }

  /** The checkpoints of the whole family, with the sessions that have joined it since the chain was opened. */
  async remembered(): Promise<Progress[]> {
    const { members } = familyOf(this.root.id, await this.store.list({ owner: this.key.owner }));
    const ids = [...new Set([...this.family.members, ...members])];
    return (await Promise.all(ids.map((id) => this.progressOf(id)))).flat();
  }

  async begin(messages: Progress["messages"]): Promise<Progress> {
    const id = (await this.allProgress(this.key.id)).length + 1;
    const [{ partChars }, { maxBytes }] = [this.settings, this.sink];
    return this.note({ id, sink: this.sinkHash, messages, partChars, maxBytes, manifests: [] });
  }

  async note(progress: Progress): Promise<Progress> {
    await this.store.put(this.key, [{ kind: PROGRESS, id: progress.id, body: JSON.stringify(progress) }]);
    return progress;
  }

  /** The id under which the sink confirmed the block with this title. */
  async receipt(title: string): Promise<string | undefined> {
    const id = rowOf(this.sinkHash + title);
    const [row] = await this.store.read(this.key, RECEIPT, id, id);
    return row && JSON.parse(row.body);
  }

  keepReceipt(title: string, blockId: string): Promise<void> {
    return this.store.put(this.key, [
      { kind: RECEIPT, id: rowOf(this.sinkHash + title), body: JSON.stringify(blockId) },
    ]);
  }

  private async allProgress(id: string): Promise<Progress[]> {
    const rows = await this.store.read({ owner: this.key.owner, id }, PROGRESS, 1, Number.MAX_SAFE_INTEGER);
    return rows.map(({ body }) => JSON.parse(body));
  }
}
