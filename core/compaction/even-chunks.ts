import { sumOf } from "../sum-of.js";

/** How far a chunk may exceed its size, so that a small remainder does not become a chunk of its own. */
export const CHUNK_SLACK = 1.25;

/** Splits `items` into runs of about equal size, none above `tokens` and its slack unless it is a single item. */
export function evenChunks<Item>(items: readonly Item[], sizeOf: (item: Item) => number, tokens: number): Item[][] {
  const total = sumOf(items, sizeOf);
  const target = total / Math.max(1, Math.ceil(total / tokens));
  const chunks: Item[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size >= target || size + sizeOf(item) > tokens * CHUNK_SLACK) {
      chunks.push([]);
      size = 0;
    }
    chunks.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return chunks;
}
