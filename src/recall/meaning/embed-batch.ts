import { TidemarkError } from "../../../adapters/tidemark-error.js";
import type { Row } from "../../../core/ports/store.js";
import type { Chunk } from "../../../core/recall/meaning/chunks.js";
import type { Vector } from "../../../core/recall/meaning/vector.js";
import { BLOCK_ITEMS, blockOf, encodeBlock, type VectorBlock } from "../../../core/recall/meaning/vector-block.js";
import { sumOf } from "../../../core/sum-of.js";
import type { Archive } from "../../archive/archive.js";
import type { Runtime } from "../../engine/runtime.js";
import type { EmbedderCalls } from "./embedder-calls.js";
import { readChunks } from "./read-chunks.js";
import {
  blockKind,
  type Head,
  headRow,
  type Position,
  readBlocks,
  readHead,
  START,
  TRACKS,
  type Track,
} from "./vector-rows.js";

/** The most texts in one call. A batch ends with the block in which it has that many, or has seen that many blocks. */
const BATCH = 64;

export interface BatchJob {
  readonly runtime: Runtime;
  /** Of the session to embed. */
  readonly archive: Archive;
  readonly calls: EmbedderCalls;
  readonly signal: AbortSignal;
  /** Runs `write` at a time when this engine deletes nothing, unless the job has been stopped by then. */
  guarded(write: () => Promise<boolean>): Promise<boolean>;
}

export interface Batch {
  /** Where the next batch starts. */
  readonly position: Position;
  /** The messages that got their vectors. */
  readonly added: number;
  readonly isLast: boolean;
}

/** A block that lacks some of its items. */
interface Gap {
  readonly track: Track;
  readonly id: number;
  readonly stored: VectorBlock | undefined;
  readonly lacking: readonly (readonly Chunk[])[];
}

/** Embeds the next few things that a session lacks after `from`, or after its head. All of them are stored, or none. */
export async function embedBatch(job: BatchJob, from?: Position): Promise<Batch> {
  const { runtime, archive, calls } = job;
  const { key } = archive;
  const isSameSession = await watchSession(archive);
  const head = await readHead(archive, key.id);
  const kept = head && calls.isCurrent(head) ? head : undefined;
  const { gaps, position, isLast } = await findGaps(job, from ?? kept ?? START);
  const before = kept ?? START;
  const [message, summary] = [Math.max(position.message, before.message), Math.max(position.summary, before.summary)];
  if (gaps.length === 0 && message === before.message && summary === before.summary)
    return { position, added: 0, isLast };

  const vectors = await embedGaps(job, gaps);
  const dimensions =
    vectors[0]?.values.length ?? kept?.dimensions ?? calls.dimensions ?? (await calls.probe(job.signal));
  const space = { model: calls.model, dimensions };
  // Only an answer shows that another model is behind the name now. The next try knows, and starts again.
  const lengths = [kept, ...gaps.map(({ stored }) => stored)].map((stored) => stored?.dimensions ?? dimensions);
  if ([...lengths, ...vectors.map(({ values }) => values.length)].some((length) => length !== dimensions))
    throw new TidemarkError("EMBEDDER_FAILED", "The embedder's vectors have changed in length, so all are made again.");

  const generation = kept?.generation ?? Math.random().toString(36).slice(2);
  const rows = [...blockRows(gaps, vectors, space), headRow({ ...space, generation, message, summary })];
  const isStored = await job.guarded(async () => {
    if (!(await isSameSession())) return false;
    await runtime.store.put(key, rows);
    if (await isSameSession()) return true;
    // Another process deleted the session in between. Removing it again could hit a new one of the same name.
    await runtime.store.put(
      key,
      rows.map((row) => ({ ...row, body: "{}" })),
    );
    return false;
  });
  if (!isStored) return { position, added: 0, isLast: true };
  if (head && !kept) reportChange(job, head, dimensions);
  const added = sumOf(gaps, ({ track, lacking }) => (track === "message" ? lacking.length : 0));
  return { position, added, isLast };
}

/** Returns a test of whether the session is still the one that it is now, not deleted or made anew. */
async function watchSession(archive: Archive): Promise<() => Promise<boolean>> {
  const { id } = archive.key;
  const [info] = await archive.sessions(id);
  const witness = async () => info && (await archive.rows(id, "message", info.messages, info.messages))[0]?.body;
  const seen = await witness();
  return async () => seen !== undefined && seen === (await witness());
}

async function findGaps({ runtime, archive, calls }: BatchJob, from: Position) {
  const position = { message: from.message, summary: from.summary };
  const gaps: Gap[] = [];
  let [texts, blocks] = [0, 0];
  for (const track of TRACKS) {
    for (let isFull = true; isFull; blocks++) {
      if (texts >= BATCH || blocks >= BATCH) return { gaps, position, isLast: false };
      const id = blockOf(position[track] + 1);
      const found = (await readBlocks(archive, archive.key.id, track, id)).get(id);
      const stored = found && calls.isCurrent(found) ? found : undefined;
      const [done, last] = [(id - 1) * BLOCK_ITEMS + (stored?.items.length ?? 0), id * BLOCK_ITEMS];
      const { maxChunks } = runtime.settings.embedding;
      const lacking = done < last ? await readChunks(archive, track, [done + 1, last], maxChunks) : [];
      if (lacking.length > 0) gaps.push({ track, id, stored, lacking });
      texts += lacking.flat().length;
      position[track] = done + lacking.length;
      isFull = position[track] === last;
    }
  }
  return { gaps, position, isLast: true };
}

async function embedGaps({ calls, signal }: BatchJob, gaps: readonly Gap[]): Promise<Vector[]> {
  const texts = gaps.flatMap(({ lacking }) => lacking.flat().map(({ text }) => text));
  const vectors: Vector[] = [];
  for (let first = 0; first < texts.length; first += BATCH)
    vectors.push(...(await calls.embed(texts.slice(first, first + BATCH), { purpose: "document", signal })));
  return vectors;
}

function blockRows(gaps: readonly Gap[], vectors: readonly Vector[], space: Omit<VectorBlock, "items">): Row[] {
  let taken = 0;
  return gaps.map(({ track, id, stored, lacking }) => {
    const added = lacking.map((chunks) =>
      chunks.map(({ start, end }) => ({ start, end, vector: vectors[taken++] as Vector })),
    );
    return { kind: blockKind(track), id, body: encodeBlock({ ...space, items: [...(stored?.items ?? []), ...added] }) };
  });
}

function reportChange({ runtime, archive: { key }, calls }: BatchJob, old: Head, dimensions: number): void {
  runtime.emit(key, {
    type: "warning",
    code: "EMBEDDER_CHANGED",
    message: `This session's vectors from "${old.model}" (${old.dimensions} dimensions) are being replaced by those of "${calls.model}" (${dimensions}). engine.embed() does that for all sessions.`,
  });
}
