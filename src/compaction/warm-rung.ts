import * as E from "fp-ts/Either";
import { pipe } from "fp-ts/function";
import * as O from "fp-ts/Option";
import * as TE from "fp-ts/TaskEither";
import { mayOverflow } from "../../core/compaction/budget.js";
import { checkReferences, citeSources } from "../../core/compaction/cite.js";
import { accountTokens } from "../../core/compaction/compose-summary.js";
import { withHandoff } from "../../core/compaction/grow-graph.js";
import { planHandoff, readHandoff } from "../../core/compaction/handoff.js";
import { sumTokens } from "../../core/compaction/view.js";
import { MESSAGE_OVERHEAD } from "../../core/fill/estimate-tokens.js";
import { safeScale } from "../../core/fill/gauge.js";
import { readUsage } from "../../core/fill/usage.js";
import { problem } from "../../core/problem.js";
import { sumOf } from "../../core/sum-of.js";
import { toHost } from "../archive/stored-message.js";
import { render } from "../turn/render.js";
import { currentView, measure } from "../turn/turn-context.js";
import { askModel } from "./ask-model.js";
import { type Answer, type Job, LEAST_REPLY, NO_ROOM, type Rung } from "./rung.js";

const NO_RESEND = problem("NOT_CONFIGURED", 'the strategy is "warm", but this call was given no `resend`');
const TOO_LARGE = problem("TOO_LARGE", "the request and its reply would not fit the window");

/** Asks the conversation's own model for a handoff, in a request that extends its last one. */
export const warmRung = (job: Job): Rung => ({ name: { method: "warm" }, plan: () => plan(job) });

async function plan(job: Job): ReturnType<Rung["plan"]> {
  const { turn, growth, layout, leaving } = job;
  const { draft, history, envelope, options } = turn;
  const { state } = draft;
  const { resend } = options;
  if (!resend) return E.left(NO_RESEND);

  // The request keeps the host's limit on output, if there is one.
  const reserved = envelope.window - envelope.room;
  const tokens = Math.min(accountTokens(growth.frontier.slice(-1), layout), reserved || Infinity);
  if (tokens < LEAST_REPLY) return E.left(NO_ROOM);

  const view = currentView(turn);
  const { pending, added } = planHandoff(await history.originals(view.tail), tokens, options.focus);
  const asking = sumOf(added, ({ text }) => layout.count(text) + MESSAGE_OVERHEAD);
  const room = envelope.window - Math.max(reserved, tokens) - asking * safeScale(state.calibration);
  if (mayOverflow(measure(turn), state.calibration, room)) return E.left(TOO_LARGE);

  const { format } = history;
  const shown = await render(turn);
  const messages = [
    ...shown.slice(0, shown.length - pending),
    ...added.map(({ role, text }) => toHost(format, format.create(role, text))),
  ];
  const leavingIds = leaving.map(({ id }) => id);
  const sourceTokens = (view.compaction?.summaryTokens ?? 0) + sumTokens(state, leavingIds);
  const attempt = pipe(
    askModel(turn, (signal) => resend(messages, signal), sourceTokens),
    TE.chainEitherK(({ text, usage }) =>
      pipe(
        readHandoff(text),
        E.map((handoff) => answerOf(job, handoff, usage)),
      ),
    ),
  );
  return E.right([attempt]);
}

function answerOf({ turn, growth, leaving, settings }: Job, handoff: string, usage: unknown): Answer {
  const text = citeSources(checkReferences(handoff, turn.draft.state.path), leaving);
  const { prompt = 0, cached = 0 } = O.toUndefined(readUsage(usage)) ?? {};
  return {
    growth: withHandoff(growth, text, settings),
    ...(prompt > 0 && { cachedShare: Math.min(1, cached / prompt) }),
  };
}
