import { formatBrief } from "../../core/brief/index.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { frameSummary, nodeIndex } from "../../core/compaction/summary-message.js";
import { estimateTokens } from "../../core/fill/estimate-tokens.js";
import type { Compaction } from "../../core/ports/compaction.js";
import { RECALL_HINT } from "../../core/recall/recall-hint.js";
import { currentView, type TurnContext } from "../turn/turn-context.js";
import { growGraph } from "./grow-graph.js";

export interface Summary {
  /** The framed text for the view. It is stored, so it is made from archived (redacted) messages only. */
  readonly text: string;
  readonly frontier: readonly number[];
  readonly report: Omit<Compaction, "tokensBefore" | "tokensAfter">;
}

/** Writes the summary for a cut, ending in the lines of `verbatim`, and adds its graph nodes to the draft. */
export async function summarize(turn: TurnContext, cut: Cut, verbatim: readonly string[]): Promise<Summary> {
  const { draft, options } = turn;
  const { archive, key, runtime } = draft.context;
  const { settings, countTokens } = runtime;
  const leaving = await archive.messagesById(key.id, cut.leaving);
  const earlier = await archive.summariesById(key.id, currentView(turn).compaction?.frontier ?? []);
  const frontier = growGraph(draft, earlier, leaving, options.focus);

  const notes = [nodeIndex(frontier), ...verbatim, ...(settings.recallHint ? [RECALL_HINT] : [])];
  const frame = (body: string) => frameSummary(body, cut.covers, notes);
  const write = (maxTokens: number) =>
    frame(
      formatBrief(
        frontier.map((node) => node.digest),
        { ...settings.brief, focus: options.focus, maxTokens: Math.max(0, Math.floor(maxTokens)) },
      ),
    );
  const framing = estimateTokens(frame(""));
  const first = write(cut.summaryTokens - framing);
  // The brief budgets by estimate, and the user's counter may count differently.
  const isTooLong = countTokens(first) > cut.summaryTokens * 1.1;
  const text = isTooLong ? write((cut.summaryTokens * estimateTokens(first)) / countTokens(first) - framing) : first;
  return { text, frontier: frontier.map((node) => node.id), report: { method: "brief" } };
}
