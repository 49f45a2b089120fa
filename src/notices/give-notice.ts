import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { mayOverflow } from "../../core/compaction/budget.js";
import { currentRequest, unseenIds } from "../../core/compaction/view.js";
import { branchNotice } from "../../core/fill/branch-notice.js";
import { wholeFill } from "../../core/fill/gauge.js";
import { stepNotices } from "../../core/fill/notice-level.js";
import { noticeInstruction, noticeText } from "../../core/fill/notice-text.js";
import type { Notice } from "../../core/ports/session.js";
import type { NumberedMessage } from "../../core/transcript/message.js";
import { amend } from "../turn/amend.js";
import { currentView, measure, ratioOf, type TurnContext } from "../turn/turn-context.js";
import { isHeard, NO_ROOM } from "./delivery.js";
import { writeOpener } from "./opener.js";

/** Advances the branch's notice state, and returns the notice that is due. */
export async function giveNotice(turn: TurnContext): Promise<Notice | undefined> {
  const { draft } = turn;
  const { state, context, labels } = draft;
  const { settings } = context.runtime;
  const { notices, compaction } = settings;
  const newest = state.path.at(-1)?.[1];
  if (newest === undefined || !isHeard(settings, labels.platform)) return undefined;

  const last = branchNotice(state);
  const reading = measure(turn);
  const tokens = wholeFill(reading, state.calibration);
  const ratio = ratioOf(turn, tokens);
  const mayBeCompacted = !compaction.enabled || state.compactions.length > (last?.compactions ?? 0);
  const { fired, due: level } = stepNotices(
    last?.fired,
    {
      tokens,
      ratio,
      measured: reading.measured,
      compactedFrom: mayBeCompacted ? state.lastView?.tokens : undefined,
      mustWait: notices.delivery === "model" && !isFreshRequest(turn, newest),
    },
    notices.thresholds,
  );
  if (fired !== last?.fired) draft.add({ type: "notice", after: newest, fired });
  if (!level) return undefined;

  const { opener, language } = await writeOpener(context, state, labels.title, (ids) => asArchived(turn, ids));
  const text = noticeText({ level, ratio, language, basis: compaction.enabled ? notices.basis : "window" });
  if (notices.delivery === "model")
    await instruct(turn, newest, noticeInstruction(text, opener, notices.language === "auto"));
  return { level, text, opener };
}

/** A person has just spoken, and no view has shown it: adding to it neither interrupts a tool loop nor costs the cache. */
const isFreshRequest = (turn: TurnContext, id: number): boolean =>
  currentRequest(turn.draft.state) === id && unseenIds(turn.draft.state, currentView(turn)).includes(id);

/** The newest messages are not in the store yet, so privacy is applied here as it is on their way there. */
async function asArchived({ draft, history }: TurnContext, ids: readonly number[]): Promise<NumberedMessage[]> {
  const { privacy } = draft.context.runtime;
  return (await history.originals(ids)).map(({ id, data }) => ({
    ...decodeMessage(history.format, privacy.admit(privacy.redact(data), history.format), `message #${id}`),
    id,
  }));
}

async function instruct(turn: TurnContext, id: number, notice: string): Promise<void> {
  const undo = turn.draft.savepoint();
  await amend(turn, new Map([[id, { notice }]]));
  if (!mayOverflow(measure(turn), turn.draft.state.calibration, turn.envelope.room)) return;
  undo();
  turn.warnings.push(NO_ROOM);
}
