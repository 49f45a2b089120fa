import type { Digest } from "../brief/index.js";
import { joinRanges, type Ranges } from "../transcript/ranges.js";

/** A node of the summary graph: the `summary` row with its id. Nodes never change. */
export interface SummaryNode {
  readonly id: number;
  /** 0 for a leaf, which summarises messages; above that, a node summarises its children. */
  readonly depth: number;
  readonly children: readonly number[];
  /** Every message below it. */
  readonly messages: Ranges;
  readonly sourceTokens: number;
  /** When the first and the last of those messages were written, in Unix milliseconds. */
  readonly earliestAt: number;
  readonly latestAt: number;
  /** The platforms they came from. */
  readonly sources: readonly string[];
  readonly method: string;
  readonly text: string;
  /** What the brief chose from those messages: later briefs are built from this, never from `text`. */
  readonly digest: Digest;
}

export interface GraphSettings {
  readonly leafTokens: number;
  readonly fanIn: number;
  readonly maxDepth: number;
}

/** Splits `items` into runs of about equal size, none much above `tokens` unless a single item is. */
export function evenChunks<Item>(items: readonly Item[], sizeOf: (item: Item) => number, tokens: number): Item[][] {
  const total = items.reduce((sum, item) => sum + sizeOf(item), 0);
  const target = total / Math.max(1, Math.ceil(total / tokens));
  const chunks: Item[][] = [];
  let size = Infinity;
  for (const item of items) {
    if (size >= target) {
      chunks.push([]);
      size = 0;
    }
    chunks.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return chunks;
}

/**
 * The nodes at the end of the frontier that are due to be condensed into one: the last `fanIn`, if they share a depth.
 * Nodes at the greatest depth are condensed into that same depth, so the frontier stays short for ever.
 */
export function dueForCondensing(frontier: readonly SummaryNode[], { fanIn }: GraphSettings): readonly SummaryNode[] {
  const last = frontier.slice(-fanIn);
  return last.length === fanIn && last.every((node) => node.depth === last[0]?.depth) ? last : [];
}

/** What a node inherits from its children. */
export const lineageOf = (children: readonly SummaryNode[], { maxDepth }: GraphSettings) => ({
  depth: Math.min(maxDepth, Math.max(...children.map((child) => child.depth)) + 1),
  children: children.map((child) => child.id),
  messages: joinRanges(...children.map((child) => child.messages)),
  sourceTokens: children.reduce((sum, child) => sum + child.sourceTokens, 0),
  earliestAt: Math.min(...children.map((child) => child.earliestAt)),
  latestAt: Math.max(...children.map((child) => child.latestAt)),
  sources: [...new Set(children.flatMap((child) => child.sources))],
});
