import { type Digest, digestOf, formatBrief, mergeDigests } from "../../core/brief/index.js";
import { dueForCondensing, evenChunks, lineageOf, type SummaryNode } from "../../core/compaction/graph.js";
import { indexSummary } from "../../core/recall/index-entry.js";
import { headerOf } from "../../core/session/state.js";
import { toRanges } from "../../core/transcript/ranges.js";
import type { StoredMessage } from "../archive/stored-message.js";
import type { Draft } from "../turn/draft.js";

/** A node's own text is for `lcm_expand` and search; the view's summary is chosen afresh from the digests. */
const NODE_TEXT_TOKENS = 1_000;

/** Summarises `leaving` into leaves, condenses what piles up, adds the new nodes to the draft and returns the new frontier. */
export function growGraph(
  draft: Draft,
  earlier: readonly SummaryNode[],
  leaving: readonly StoredMessage[],
  focus: string | undefined,
): SummaryNode[] {
  const { graph, brief, compaction } = draft.context.runtime.settings;
  const options = { ...brief, focus, maxTokens: compaction.summaryTokens };
  const tokensOf = ({ id }: StoredMessage) => headerOf(draft.state, id).tokens;
  const frontier = [...earlier];
  let count = draft.state.summaries;

  const add = (lineage: Omit<SummaryNode, "id" | "method" | "text" | "digest">, digest: Digest) => {
    const text = formatBrief([digest], { ...options, maxTokens: NODE_TEXT_TOKENS });
    const node: SummaryNode = { id: ++count, ...lineage, method: "brief", text, digest };
    draft.write("summary", node.id, node, indexSummary(node));
    frontier.push(node);
  };

  for (const chunk of evenChunks(leaving, tokensOf, graph.leafTokens)) {
    const times = chunk.map((message) => message.at).sort((a, b) => a - b);
    const leaf = {
      depth: 0,
      children: [],
      messages: toRanges(chunk.map((message) => message.id)),
      sourceTokens: chunk.reduce((sum, message) => sum + tokensOf(message), 0),
      earliestAt: times[0] ?? draft.now,
      latestAt: times.at(-1) ?? draft.now,
      sources: [...new Set(chunk.flatMap((message) => message.source ?? []))],
    };
    add(leaf, digestOf(chunk, options));
    for (let due = dueForCondensing(frontier, graph); due.length > 0; due = dueForCondensing(frontier, graph)) {
      frontier.length -= due.length;
      add(
        lineageOf(due, graph),
        mergeDigests(
          due.map((node) => node.digest),
          options,
        ),
      );
    }
  }
  draft.add({ type: "summaries", count });
  return frontier;
}
