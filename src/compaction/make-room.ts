import * as O from "fp-ts/Option";
import { hasCode, orThrow, TidemarkError } from "../../adapters/tidemark-error.js";
import { type Budget, budgetFor, mayOverflow } from "../../core/compaction/budget.js";
import { planCut, type Urgency } from "../../core/compaction/plan-cut.js";
import { currentRequest } from "../../core/compaction/view.js";
import { wholeFill } from "../../core/fill/gauge.js";
import type { Compaction } from "../../core/ports/compaction.js";
import type { Warning } from "../../core/ports/session.js";
import { headerOf, type SessionState } from "../../core/session/state.js";
import { hasId } from "../../core/transcript/ranges.js";
import { writeCheckpoint } from "../checkpoint/write-checkpoint.js";
import { dropStaleReasoning } from "../turn/amend.js";
import { calibrationOf, currentView, fixedTokens, measure, type TurnContext } from "../turn/turn-context.js";
import { applySummary } from "./apply-summary.js";
import { clipToFit, overflows } from "./clip-to-fit.js";
import { summarize } from "./summarize.js";

/** Compacts if that is due, and clips what still does not fit. `before` is the state in which the last view was issued. */
export async function makeRoom(
  turn: TurnContext,
  before: SessionState,
  isForced: boolean,
): Promise<Compaction | undefined> {
  const { draft, envelope } = turn;
  const calibration = calibrationOf(turn);
  const reading = measure(turn);
  const isDue = reading.tokens >= envelope.point || mayOverflow(reading, calibration, envelope.room);
  if (!isForced && !(isDue && draft.context.runtime.settings.compaction.enabled)) return undefined;

  // Whatever happens from here on, the messages are safe.
  await draft.commit();
  const budget = orThrow(budgetFor({ ...envelope, fixed: fixedTokens(turn) }, calibration));
  const isOver = overflows(turn, budget);
  const urgencies: Urgency[] = [isForced || isOver ? "asked" : "due", "overflow", "last-resort"];
  for (const urgency of urgencies) {
    const undo = draft.savepoint();
    const compaction = await compact(turn, budget, urgency).catch((error) => {
      // A view that still fits can wait for its checkpoint.
      if (
        isForced ||
        wholeFill(reading, calibration) > envelope.room ||
        !hasCode(error, "BLOCKED_MISSING_PREREQUISITE")
      )
        throw error;
      return error;
    });
    if (hasCode(compaction, "BLOCKED_MISSING_PREREQUISITE")) {
      turn.warnings.push({ code: compaction.code, message: compaction.message });
      return undefined;
    }
    await dropStaleReasoning(turn, before);
    // Without a compaction, what the model has already seen stays as it is for as long as there is another way.
    const reach = compaction ? "all" : urgency === "asked" ? "unseen" : "tail";
    const clipped = await clipToFit(turn, budget, reach);
    await dropStaleReasoning(turn, before);
    if (overflows(turn, budget) || (urgency !== "last-resort" && isRequestSqueezed(turn, clipped, budget))) {
      undo();
      continue;
    }
    turn.warnings.push(...clipped.map(clipWarning), ...(compaction ? lossesIn(turn) : []));
    if (!compaction && !isOver) reportSkipped(turn, reading.tokens, isForced);
    return compaction && { ...compaction, tokensBefore: reading.tokens, tokensAfter: measure(turn).tokens };
  }
  throw new TidemarkError(
    "CONTEXT_OVERFLOW",
    `The newest messages cannot be shortened to fit a window of ${envelope.window} tokens. They are archived; use a larger window.`,
  );
}

/** The room that a request must leave for the smallest summary. */
const MOST_REQUEST_SHARE = 0.7;

/** Whether the current request was clipped for the sake of other messages, though it would fit beside a summary of them. */
function isRequestSqueezed({ draft: { state } }: TurnContext, clipped: readonly number[], { space }: Budget): boolean {
  const request = currentRequest(state) ?? 0;
  return clipped.includes(request) && headerOf(state, request).tokens <= space * MOST_REQUEST_SHARE;
}

const clipWarning = (id: number): Warning => ({
  code: "MESSAGE_CLIPPED",
  message: `Message (#${id}) is too large for the window and was clipped in the view. The archive holds all of it.`,
});

/** Adds a compaction to the draft, unless it would not make the view smaller. */
async function compact(turn: TurnContext, budget: Budget, urgency: Urgency) {
  const { draft, history } = turn;
  const view = currentView(turn);
  const tail = await history.originals(view.tail);
  const cut = O.toUndefined(
    planCut(draft.state, view, tail, budget, draft.context.runtime.settings.compaction, urgency),
  );
  if (!cut) return undefined;

  const undo = draft.savepoint();
  const { estimate } = measure(turn);
  const summary = await summarize(turn, cut, draft.context.runtime.persists ? await writeCheckpoint(turn, cut) : []);
  await applySummary(turn, cut, summary);
  if (urgency === "overflow" || urgency === "last-resort" || measure(turn).estimate < estimate) return summary.report;
  undo();
  return undefined;
}

/** What a compaction would have kept in the view, had there been room. */
function lossesIn(turn: TurnContext): Warning[] {
  const { covers = [], carried = [], emptyTail } = currentView(turn).compaction ?? {};
  const pins = turn.draft.state.pins.filter((pin) => hasId(covers, pin) && !carried.some(({ id }) => id === pin));
  const reasons = [
    emptyTail && "The newest messages are too many for the window even when clipped, so they were summarised too.",
    pins.length > 0 && `The window has no room for the ${pins.length} oldest pinned messages, from (#${pins[0]}) on.`,
  ];
  return reasons.flatMap((message) => (message ? { code: "NO_ROOM_TO_KEEP", message } : []));
}

/** Says so once, unless `compact` was called or the request is past the window. */
function reportSkipped({ draft, envelope, warnings }: TurnContext, tokens: number, isForced: boolean): void {
  const reason = `Nothing was compacted at ${tokens} tokens: too little of the request is older conversation for a summary to make it smaller.`;
  const isNews = draft.state.skipped === undefined;
  if (isNews) draft.add({ type: "skipped", reason });
  if (isNews || isForced || tokens > envelope.window) warnings.push({ code: "NOTHING_TO_COMPACT", message: reason });
}
