import base64 from "base64-js";
import * as O from "fp-ts/Option";
import { isFields, parseJson } from "../../transcript/json.js";
import type { Span } from "../best-passage.js";
import { similarity, type Vector, vectorOf } from "./vector.js";

/** Part of the stored form. Small, because a session's last block is written again as it grows. */
export const BLOCK_ITEMS = 16;

/** The block that holds message or summary `id`. Both count from 1. */
export const blockOf = (id: number): number => Math.ceil(id / BLOCK_ITEMS);

export interface EmbeddedChunk extends Span {
  readonly vector: Vector;
}

/** What vectors must share to be compared. */
export interface Space {
  readonly model: string;
  readonly dimensions: number;
}

/** The vectors of consecutive messages, or of consecutive summaries. */
export interface VectorBlock extends Space {
  /** The chunks of each item so far. An item without words has none. */
  readonly items: readonly (readonly EmbeddedChunk[])[];
}

/** Until the embedder has answered once, its dimensions are unknown and only the name can tell. */
export const isInSpace = (stored: Space, model: string, dimensions = stored.dimensions): boolean =>
  stored.model === model && stored.dimensions === dimensions;

export function encodeBlock({ model, dimensions, items }: VectorBlock): string {
  const chunks = items.flat();
  const bytes = new Uint8Array(chunks.length * dimensions);
  for (const [index, { vector }] of chunks.entries()) bytes.set(vector.values, index * dimensions);
  const spans = items.map((item) => item.map(({ start, end }) => [start, end]));
  return JSON.stringify({ model, dimensions, spans, vectors: base64.fromByteArray(bytes) });
}

/** Vectors can be made again, so a damaged block is simply none. */
export function decodeBlock(body: string): O.Option<VectorBlock> {
  const row = parseJson(body);
  if (!isFields(row)) return O.none;
  const { model, dimensions, spans, vectors } = row;
  if (typeof model !== "string" || typeof dimensions !== "number" || !isSpanTable(spans)) return O.none;
  if (typeof vectors !== "string" || vectors.length % 4 !== 0) return O.none;
  const bytes = new Int8Array(base64.toByteArray(vectors).buffer);
  if (spans.length > BLOCK_ITEMS || bytes.length !== spans.flat().length * dimensions) return O.none;
  let taken = 0;
  const next = () => vectorOf(bytes.subarray(taken * dimensions, ++taken * dimensions));
  const items = spans.map((item) => item.map(([start, end]) => ({ start, end, vector: next() })));
  return O.some({ model, dimensions, items });
}

const isSpan = (span: unknown): boolean => Array.isArray(span) && span.length === 2 && span.every(Number.isInteger);

const isSpanTable = (spans: unknown): spans is [number, number][][] =>
  Array.isArray(spans) && spans.every((item) => Array.isArray(item) && item.every(isSpan));

/** The chunk that is most like `query`, unless none is like it at all. */
export function nearestChunk(
  chunks: readonly EmbeddedChunk[],
  query: Vector,
): { readonly span: Span; readonly score: number } | undefined {
  let nearest: { span: Span; score: number } | undefined;
  for (const chunk of chunks) {
    const score = similarity(chunk.vector, query);
    if (score > (nearest?.score ?? 0)) nearest = { span: chunk, score };
  }
  return nearest;
}
