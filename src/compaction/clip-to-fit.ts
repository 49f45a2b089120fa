import { type Budget, mayOverflow } from "../../core/compaction/budget.js";
import { planClips } from "../../core/compaction/plan-clips.js";
import { carriedMessage } from "../../core/compaction/summary-message.js";
import { currentRequest, sumTokens, unseenIds } from "../../core/compaction/view.js";
import { amend } from "../turn/amend.js";
import { currentView, fixedTokens, measure, type TurnContext } from "../turn/turn-context.js";
import { markCompaction } from "./apply-summary.js";

/** The plan rests on estimates, so it is checked by the user's counter and tightened this often. */
const ROUNDS = 5;
const CARRIED_LABEL_TOKENS = 20;

const conversationTokens = (turn: TurnContext): number => measure(turn).estimate - fixedTokens(turn);

/** Whether the conversation has to shrink for the request to fit. */
export const overflows = (turn: TurnContext, { space }: Budget): boolean =>
  mayOverflow(measure(turn), turn.draft.state.calibration, turn.envelope.room) && conversationTokens(turn) > space;

/**
 * Clips the longest texts of a view that overflows, and returns their numbers. `all` includes what a summary message of
 * this turn carries.
 */
export async function clipToFit(
  turn: TurnContext,
  budget: Budget,
  reach: "unseen" | "tail" | "all",
): Promise<number[]> {
  if (!overflows(turn, budget)) return [];
  const { draft, history } = turn;
  const view = currentView(turn);
  const tail = reach === "unseen" ? unseenIds(draft.state, view) : view.tail;
  const fresh = reach === "all" ? view.compaction : undefined;
  const carried = fresh?.carried ?? [];
  const originals = await history.originals([...carried.map(({ id }) => id), ...tail]);
  const messages = originals.map((message, index) => {
    const reason = carried[index]?.reason;
    return reason ? { ...carriedMessage(reason, message), id: message.id } : message;
  });
  const labels = fresh ? fresh.summaryTokens + carried.length * CARRIED_LABEL_TOKENS - fresh.tokens : 0;
  const settled = conversationTokens(turn) - sumTokens(draft.state, tail) + labels;

  let clipped: number[] = [];
  let tightness = 1;
  for (let round = 0; round < ROUNDS && overflows(turn, budget); round++) {
    // Half the goal leaves the turns that follow room to grow.
    const [goal, space] = [(budget.goal - settled) / 2, budget.space - settled];
    const amendments = planClips(messages, currentRequest(draft.state), goal * tightness, space * tightness);
    await amend(turn, new Map([...amendments].filter(([id]) => tail.includes(id))));
    if (fresh && turn.freshSummary && carried.some(({ id }) => amendments.has(id))) {
      const shortened = carried.map((item) => ({
        ...item,
        clip: amendments.get(item.id)?.clip,
        dropMedia: amendments.get(item.id)?.dropMedia,
      }));
      await markCompaction(turn, turn.freshSummary.text, { ...fresh, carried: shortened });
    }
    clipped = [...amendments.keys()];
    tightness *= Math.min(0.8, budget.space / conversationTokens(turn));
  }
  return clipped;
}
