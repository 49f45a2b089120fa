import * as E from "fp-ts/Either";
import { pipe } from "fp-ts/function";
import * as TE from "fp-ts/TaskEither";
import { messageOf } from "../../adapters/tidemark-error.js";
import { type Reply, readReply } from "../../core/compaction/read-reply.js";
import { type Problem, problem } from "../../core/problem.js";
import { maskSecrets } from "../../core/secrets.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import { throwIfAborted, untilAborted } from "../engine/abort.js";
import { TimedOut, withinTime } from "../engine/within-time.js";
import type { TurnContext } from "../turn/turn-context.js";

const ERROR_CHARS = 300;

type Call = (signal: AbortSignal) => Promise<unknown>;

/** One request to a model, with its reply checked and redacted. The task rejects only if the turn is aborted. */
export function askModel(turn: TurnContext, call: Call, sourceTokens: number): TE.TaskEither<Problem, Reply> {
  const { settings, countTokens, privacy } = turn.draft.context.runtime;
  return pipe(
    () => inTime(call, settings.ladder.timeoutMs, turn.options.signal),
    TE.chainEitherK((reply) => readReply(reply, sourceTokens, countTokens)),
    TE.map((reply) => ({ ...reply, text: String(privacy.redact(reply.text)) })),
  );
}

/** A model's raw reply, or why there is none. Rejects only if `signal` aborts. */
export async function inTime(call: Call, ms: number, signal?: AbortSignal): Promise<E.Either<Problem, unknown>> {
  try {
    return E.right(
      await withinTime(["ladder.timeoutMs", ms], signal, (request) =>
        untilAborted(Promise.resolve(call(request)), request),
      ),
    );
  } catch (error) {
    throwIfAborted(signal);
    if (error instanceof TimedOut) return E.left(problem("TIMEOUT", error.message));
    // Providers quote the key that they refuse, and warnings end up in logs.
    const cause = sliceText(maskSecrets(messageOf(error)), 0, ERROR_CHARS).replace(/\.$/, "");
    return E.left(problem("REQUEST_FAILED", `the request failed: ${cause}`));
  }
}
