import * as E from "fp-ts/Either";
import { pipe } from "fp-ts/function";
import * as TE from "fp-ts/TaskEither";
import { messageOf } from "../../adapters/tidemark-error.js";
import { type Reply, readReply } from "../../core/compaction/read-reply.js";
import { type Problem, problem } from "../../core/problem.js";
import { maskSecrets } from "../../core/secrets.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import { throwIfAborted, untilAborted } from "../engine/abort.js";
import type { TurnContext } from "../turn/turn-context.js";

/** Timers fire at once if given more. */
const LONGEST_TIMER = 2 ** 31 - 1;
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

async function inTime(call: Call, ms: number, signal: AbortSignal | undefined): Promise<E.Either<Problem, unknown>> {
  throwIfAborted(signal);
  const request = new AbortController();
  const timer = setTimeout(
    () => request.abort(new DOMException(`No reply in ${ms} ms.`, "TimeoutError")),
    Math.min(ms, LONGEST_TIMER),
  );
  const passOn = () => request.abort(signal?.reason);
  signal?.addEventListener("abort", passOn);
  try {
    return E.right(await untilAborted(Promise.resolve(call(request.signal)), request.signal));
  } catch (error) {
    throwIfAborted(signal);
    // Providers quote the key that they refuse, and warnings end up in logs.
    const cause = sliceText(maskSecrets(messageOf(error)), 0, ERROR_CHARS);
    return E.left(
      request.signal.aborted
        ? problem("TIMEOUT", `no reply came within ${ms} ms`)
        : problem("REQUEST_FAILED", `the request failed: ${cause}`),
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", passOn);
  }
}
