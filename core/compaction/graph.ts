import type { Digest } from "../brief/index.js";
import { sumOf } from "../sum-of.js";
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
  /** Who wrote `text`: "brief", or a model, by way of "auxiliary" or "warm". */
  readonly method: string;
  readonly text: string;
  /** What the brief chose from those messages: later briefs are built from this, never from `text`. */
  readonly digest: Digest;
  /** For a condensed brief: the nearest nodes below it that a model wrote, so that views can go on showing them. */
  readonly accounts?: readonly number[];
}

/** Whether a model wrote the node's text. Such a node is called an account. */
const isAccount = (node: SummaryNode): boolean => node.method !== "brief";

/** The accounts that speak for `node`, oldest first. */
export const accountIds = (node: SummaryNode): readonly number[] =>
  isAccount(node) ? [node.id] : (node.accounts ?? []);

export interface GraphSettings {
  readonly leafTokens: number;
  readonly fanIn: number;
  readonly maxDepth: number;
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
  sourceTokens: sumOf(children, (child) => child.sourceTokens),
  earliestAt: Math.min(...children.map((child) => child.earliestAt)),
  latestAt: Math.max(...children.map((child) => child.latestAt)),
  sources: [...new Set(children.flatMap((child) => child.sources))],
});
