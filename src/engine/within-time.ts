import { throwIfAborted } from "./abort.js";

/** A longer delay makes a timer fire at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export class TimedOut extends Error {
  override readonly name = "TimeoutError";
}

/** Runs `work` with a signal that aborts with `outer`, or after `ms`. If `work` then fails, it fails with `TimedOut`. */
export async function withinTime<Value>(
  [setting, ms]: readonly [setting: string, ms: number],
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  throwIfAborted(outer);
  const controller = new AbortController();
  const late = new TimedOut(`no reply came within ${setting} (${ms} ms)`);
  const timer = setTimeout(() => controller.abort(late), Math.min(ms, LONGEST_TIMER));
  const forward = () => controller.abort(outer?.reason);
  outer?.addEventListener("abort", forward);
  try {
    return await work(controller.signal);
  } catch (error) {
    throwIfAborted(outer);
    throw controller.signal.aborted ? late : error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", forward);
  }
}
