import { composeSummary, type Layout } from "../../core/compaction/compose-summary.js";
import { accountIds } from "../../core/compaction/graph.js";
import { growGraph } from "../../core/compaction/grow-graph.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { indexSummary } from "../../core/recall/index-entry.js";
import { RECALL_HINT } from "../../core/recall/recall-hint.js";
import { headerOf } from "../../core/session/state.js";
import { currentView, type TurnContext } from "../turn/turn-context.js";
import { descendLadder, type Report } from "./ladder.js";
import type { Job } from "./rung.js";

export interface Summary {
  /** The framed text for the view. It is stored, so all that goes into it has been redacted. */
  readonly text: string;
  readonly frontier: readonly number[];
  readonly report: Report;
}

const EXPAND_TOOL = "lcm_expand";

/** Writes the summary for a cut, ending in the lines of `verbatim`, and adds its graph nodes to the draft. */
export async function summarize(turn: TurnContext, cut: Cut, verbatim: readonly string[]): Promise<Summary> {
  const job = await jobFor(turn, cut, verbatim);
  const { growth, report } = await descendLadder(job);
  for (const node of growth.added) turn.draft.write("summary", node.id, node, indexSummary(node));
  turn.draft.add({ type: "summaries", count: growth.count });

  const nodes = new Map([...job.earlier, ...growth.added].map((node) => [node.id, node]));
  const accounts = growth.frontier.flatMap(accountIds).flatMap((id) => nodes.get(id) ?? []);
  const text = composeSummary(growth.frontier, accounts, job.layout);
  return { text, frontier: growth.frontier.map(({ id }) => id), report };
}

async function jobFor(turn: TurnContext, cut: Cut, verbatim: readonly string[]): Promise<Job> {
  const { state, context } = turn.draft;
  const { archive, key, runtime } = context;
  const { graph, compaction, recallHint } = runtime.settings;
  const stored = await archive.messagesById(key.id, cut.leaving);
  const leaving = stored.map((message) => ({ ...message, tokens: headerOf(state, message.id).tokens }));
  const frontier = await archive.summariesById(key.id, currentView(turn).compaction?.frontier ?? []);
  const below = await archive.summariesById(
    key.id,
    frontier.flatMap((node) => node.accounts ?? []),
  );

  const brief = { ...runtime.settings.brief, focus: turn.options.focus };
  const settings = { graph, brief: { ...brief, maxTokens: compaction.summaryTokens } };
  const growth = growGraph({ count: state.summaries, added: [], frontier }, leaving, settings);
  // Only the request shows whether the host really offers the tool.
  const canExpand = turn.envelope.text.includes(`${EXPAND_TOOL}"`);
  const hints = [
    ...(canExpand ? [`${EXPAND_TOOL} opens a node or a (#N).`] : []),
    ...(recallHint ? [RECALL_HINT] : []),
  ];
  const layout: Layout = {
    covers: cut.covers,
    tokens: cut.summaryTokens,
    verbatim,
    hints,
    brief,
    count: runtime.countTokens,
  };
  return { turn, leaving, earlier: [...frontier, ...below], growth, settings, layout };
}
