import { type BriefOptions, type Digest, digestOf, formatBrief, mergeDigests } from "../brief/index.js";
import { sumOf } from "../sum-of.js";
import { cutPoints } from "../transcript/groups.js";
import type { NumberedMessage } from "../transcript/message.js";
import { toRanges } from "../transcript/ranges.js";
import { evenChunks } from "./even-chunks.js";
import { accountIds, dueForCondensing, type GraphSettings, lineageOf, type SummaryNode } from "./graph.js";

/** A message on its way out of the view. */
export interface Leaving extends NumberedMessage {
  readonly tokens: number;
  readonly at: number;
  readonly source: string | undefined;
}

/** The summary graph in the course of one compaction. */
export interface Growth {
  /** How many nodes the session has, the added ones included. */
  readonly count: number;
  /** The new nodes, children before parents. */
  readonly added: readonly SummaryNode[];
  /** The nodes that together cover all that left the view, oldest first. */
  readonly frontier: readonly SummaryNode[];
}

export interface GrowthSettings {
  readonly graph: GraphSettings;
  /** The size and focus of digests. */
  readonly brief: BriefOptions;
}

/** The size of a node's own text. A brief's is for expanding and search: views choose afresh from the digests. */
export const NODE_TOKENS = 1_000;

/** Briefs `leaving` into leaves, and condenses what piles up. */
export function growGraph(before: Growth, leaving: readonly Leaving[], { graph, brief }: GrowthSettings): Growth {
  const [added, frontier] = [[...before.added], [...before.frontier]];
  let { count } = before;
  const add = (lineage: Omit<SummaryNode, "id" | "method" | "text" | "digest">, digest: Digest) => {
    const text = formatBrief([digest], { ...brief, maxTokens: NODE_TOKENS });
    const node: SummaryNode = { id: ++count, ...lineage, method: "brief", text, digest };
    added.push(node);
    frontier.push(node);
  };

  // A leaf holds whole groups, so that its brief sees each call with its outcome.
  const cuts = [...new Set([...cutPoints(leaving), leaving.length])];
  const groups = cuts.slice(1).map((end, index) => leaving.slice(cuts[index], end));
  for (const chunk of evenChunks(groups, tokensOf, graph.leafTokens).map((run) => run.flat())) {
    add(leafLineage(chunk), digestOf(chunk, brief));
    for (let due = dueForCondensing(frontier, graph); due.length > 0; due = dueForCondensing(frontier, graph)) {
      frontier.length -= due.length;
      const accounts = due.flatMap(accountIds).slice(-graph.fanIn);
      add({ ...lineageOf(due, graph), ...(accounts.length > 0 && { accounts }) }, digestAbove(due, brief));
    }
  }
  return { count, added, frontier };
}

/** Puts a handoff above the whole frontier. */
export function withHandoff({ count, added, frontier }: Growth, text: string, settings: GrowthSettings): Growth {
  const lineage = lineageOf(frontier, settings.graph);
  const node = { id: count + 1, ...lineage, method: "warm", text, digest: digestAbove(frontier, settings.brief) };
  return { count: node.id, added: [...added, node], frontier: [node] };
}

/** Gives new nodes the texts that a summarizer wrote for them. */
export function withTexts({ count, added, frontier }: Growth, texts: ReadonlyMap<number, string>): Growth {
  const rewrite = (node: SummaryNode): SummaryNode => {
    const { accounts: _, ...rest } = node;
    const text = texts.get(node.id);
    return text === undefined ? node : { ...rest, method: "auxiliary", text };
  };
  return { count, added: added.map(rewrite), frontier: frontier.map(rewrite) };
}

const digestAbove = (children: readonly SummaryNode[], options: BriefOptions): Digest =>
  mergeDigests(
    children.map((node) => node.digest),
    options,
  );

const tokensOf = (messages: readonly Leaving[]): number => sumOf(messages, ({ tokens }) => tokens);

const leafLineage = (chunk: readonly Leaving[]) => ({
  depth: 0,
  children: [],
  messages: toRanges(chunk.map(({ id }) => id)),
  sourceTokens: tokensOf(chunk),
  earliestAt: chunk.reduce((earliest, { at }) => Math.min(earliest, at), Infinity),
  latestAt: chunk.reduce((latest, { at }) => Math.max(latest, at), -Infinity),
  sources: [...new Set(chunk.flatMap(({ source }) => source ?? []))],
});
