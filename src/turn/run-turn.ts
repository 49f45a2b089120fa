import type { Resend } from "../../core/ports/models.js";
import type { CompactOptions, Turn } from "../../core/ports/session.js";
import type { ViewMark } from "../../core/session/log.js";
import { makeRoom } from "../compaction/make-room.js";
import { throwIfAborted, untilAborted } from "../engine/abort.js";
import { nameOf } from "../engine/session-cache.js";
import type { SessionContext } from "../engine/session-context.js";
import { giveNotice } from "../notices/give-notice.js";
import { admit } from "./admit.js";
import { amendUnseen, dropStaleReasoning, liftClips } from "./amend.js";
import { announce } from "./announce.js";
import { checkTurnOptions } from "./call-options.js";
import { inDraft } from "./draft.js";
import { readInput } from "./input.js";
import { render } from "./render.js";
import { currentView, envelopeOf, frameOf, measure, ratioOf, type TurnContext } from "./turn-context.js";

/** One `prepare` or, if `isForced`, one `compact`. */
export async function runTurn<HostMessage>(
  context: SessionContext,
  messages: readonly HostMessage[],
  given: CompactOptions<HostMessage> | undefined,
  isForced: boolean,
): Promise<Turn<HostMessage>> {
  const { runtime } = context;
  const checked = checkTurnOptions(given);
  const options = { ...checked, resend: checked.resend && markedAsResending(context, checked.resend) };
  throwIfAborted(options.signal);
  const envelope = envelopeOf(runtime, options);
  const input = readInput(context, messages, runtime.formats.get(options.format));

  const result = await inDraft(
    context,
    async (draft) => {
      const before = draft.state;
      const turn: TurnContext = { draft, history: admit(draft, input), envelope, options, warnings: [] };
      await liftClips(turn);
      await amendUnseen(turn);
      await dropStaleReasoning(turn, before);
      const compaction = await makeRoom(turn, before, isForced);
      const notice = await giveNotice(turn);
      const { tokens, measured } = markView(turn);
      const fill = { tokens, ratio: ratioOf(turn, tokens), measured };
      return { messages: (await render(turn)) as HostMessage[], fill, notice, compaction, warnings: turn.warnings };
    },
    options.signal,
  );
  announce(context, result);
  return result;
}

/** Marks the session while `resend` runs, since a host may reuse the function that sends a request and observes its usage. */
function markedAsResending({ runtime, key }: SessionContext, resend: Resend<unknown>): Resend<unknown> {
  return async (messages, signal) => {
    runtime.resending.add(nameOf(key));
    try {
      return await untilAborted(Promise.resolve(resend(messages, signal)), signal);
    } finally {
      runtime.resending.delete(nameOf(key));
    }
  };
}

/** Logs the view that is about to be issued, unless it is the last one again. */
function markView(turn: TurnContext) {
  const { draft, envelope, options } = turn;
  const reading = measure(turn);
  const { path, lastView } = draft.state;
  const view: Omit<ViewMark, "path"> = {
    compaction: currentView(turn).compaction?.id ?? 0,
    frame: frameOf(turn),
    estimate: reading.estimate,
    tokens: reading.tokens,
    window: envelope.window,
    point: envelope.point,
    model: options.model,
  };
  if (path.length > 0 && JSON.stringify({ path, ...view }) !== JSON.stringify(lastView))
    draft.add({ type: "view", view });
  return reading;
}
