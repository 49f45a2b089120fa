import { decodeMessage } from "../../adapters/formats/decode-message.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { BRIDGE_TEXT } from "../../core/compaction/view.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import type { CompactionMark } from "../../core/session/log.js";
import { printOf } from "../turn/input.js";
import { summaryMessage } from "../turn/render.js";
import { currentView, type TurnContext } from "../turn/turn-context.js";
import type { Summary } from "./summarize.js";

/** Puts `summary` into the draft's view in place of what `cut` takes out. */
export async function applySummary(
  turn: TurnContext,
  { covers, carried, emptyTail }: Cut,
  summary: Summary,
): Promise<void> {
  const { draft, history } = turn;
  const { tail, compaction } = currentView(turn);
  const id = draft.state.compactions.length + 1;
  turn.freshSummary = { id, text: summary.text };
  draft.write("compaction", id, { text: summary.text });
  await markCompaction(turn, summary.text, {
    id,
    method: summary.report.method,
    format: history.format.name,
    covers,
    frontier: summary.frontier,
    carried,
    saw: summary.report.method === "warm" ? tail.slice(-2) : compaction?.saw,
    ...(emptyTail && { emptyTail }),
  });
}

/** Logs a compaction with the size and fingerprints of the messages it issues. A mark with the same id replaces the earlier one. */
export async function markCompaction(
  turn: TurnContext,
  text: string,
  mark: Omit<CompactionMark, "prints" | "tokens" | "summaryTokens">,
): Promise<void> {
  const { draft, history } = turn;
  const { format } = history;
  const { countTokens } = draft.context.runtime;
  const message = await summaryMessage(turn, text, mark.carried);
  const prints = [
    printOf(draft.context, message, format),
    printOf(draft.context, format.create("assistant", BRIDGE_TEXT), format),
  ] as const;
  const tokens = messageTokens(decodeMessage(format, message, "the summary"), countTokens);
  draft.add({ type: "compaction", mark: { ...mark, prints, tokens, summaryTokens: countTokens(text) } });
}
