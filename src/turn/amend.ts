import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { type Amendment, editFor } from "../../core/compaction/amendment.js";
import { currentRequest, staleReasoning, unseenIds, type View } from "../../core/compaction/view.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import { RECALL_HINT } from "../../core/recall/recall-hint.js";
import { isRecallTool } from "../../core/recall/tool-names.js";
import type { SessionEvent } from "../../core/session/log.js";
import { formOf, headerOf, type SessionState, shownPrint } from "../../core/session/state.js";
import { type Part, partsOf } from "../../core/transcript/message.js";
import { printOf } from "./input.js";
import { currentView, frameOf, type TurnContext } from "./turn-context.js";

/** Changes how messages are shown from now on, on top of earlier changes. Their originals stay as they are. */
export async function amend({ draft, history }: TurnContext, changes: ReadonlyMap<number, Amendment>): Promise<void> {
  const { format } = history;
  const originals = await history.originals([...changes.keys()]);
  const events = originals.flatMap(({ id, data }): SessionEvent[] => {
    const amendment = { ...formOf(draft.state, id)?.amendment, ...changes.get(id) };
    const shown = format.rewrite(data, editFor(id, amendment));
    const print = printOf(draft.context, shown, format);
    if (print === shownPrint(draft.state, id)) return [];
    const tokens = messageTokens(decodeMessage(format, shown, `message #${id}`), draft.context.runtime.countTokens);
    return [{ type: "form", form: { id, amendment, print, tokens } }];
  });
  draft.addAll(events);
}

/** Previews and the recall hint. They go only on messages that no view has shown yet, so the prefix holds. */
export async function amendUnseen(turn: TurnContext): Promise<void> {
  const { state, context } = turn.draft;
  const { largePayloads, recallHint } = context.runtime.settings;
  const view = currentView(turn);
  const unseen = unseenIds(state, view);
  if (largePayloads.enabled) await amend(turn, await previewsFor(turn, view, unseen));

  const request = recallHint ? currentRequest(state) : undefined;
  if (request === undefined || view.compaction || !unseen.includes(request)) return;
  if (!view.tail.some((id) => formOf(state, id)?.amendment.hint))
    await amend(turn, new Map([[request, { hint: RECALL_HINT }]]));
}

async function previewsFor(
  { draft, history }: TurnContext,
  { tail }: View,
  ids: readonly number[],
): Promise<Map<number, Amendment>> {
  const { thresholdChars: overChars, previewTokens: tokens, userMedia } = draft.context.runtime.settings.largePayloads;
  const isLarge = (part: Part) =>
    (part.type === "result" ? part.text.length : part.type === "media" ? part.size : 0) > overChars;
  const candidates = await history.originals(ids.filter((id) => userMedia || headerOf(draft.state, id).answers));
  const large = candidates.filter(({ parts }) => parts.some(isLarge));
  const callers = await history.originals(large.length > 0 ? tail.filter((id) => headerOf(draft.state, id).calls) : []);
  // The recall tools are how a payload is paged back in, so their replies stay whole.
  const recalls = new Set(
    callers.flatMap((caller) => partsOf(caller, "call").flatMap(({ id, name }) => (isRecallTool(name) ? id : []))),
  );
  return new Map(
    large.flatMap(({ id, parts }): [number, Amendment][] => {
      const payloads = parts.filter((part) => isLarge(part) && !(part.type === "result" && recalls.has(part.id)));
      const hasMedia = payloads.some((part) => part.type === "media");
      return payloads.length > 0
        ? [[id, { preview: { overChars, tokens }, ...(hasMedia && { dropMedia: true }) }]]
        : [];
    }),
  );
}

/** Shows clipped messages whole again after a move to a much larger window. What still does not fit is clipped anew. */
export async function liftClips(turn: TurnContext): Promise<void> {
  const { state } = turn.draft;
  if (!state.lastView || turn.envelope.window < 2 * state.lastView.window) return;
  const clipped = currentView(turn)
    .tail.flatMap((id) => formOf(state, id) ?? [])
    .filter(({ amendment }) => amendment.clip);
  const lifted = ({ preview, dropMedia }: Amendment): Amendment => ({
    clip: undefined,
    dropMedia: preview && dropMedia,
  });
  await amend(turn, new Map(clipped.map(({ id, amendment }) => [id, lifted(amendment)])));
}

/** Removes signed reasoning whose prefix is no longer what it was when the view of state `before` was sent. */
export function dropStaleReasoning(turn: TurnContext, before: SessionState): Promise<void> {
  const view = currentView(turn);
  // A message that has to come from a redacting archive may not be what the model was sent before.
  const isRestored = turn.draft.context.runtime.privacy.alters && !view.tail.every((id) => turn.history.holds(id));
  const stale = staleReasoning(before, turn.draft.state, view, isRestored ? undefined : frameOf(turn));
  return amend(turn, new Map(stale.map((id) => [id, { dropReasoning: true }])));
}
