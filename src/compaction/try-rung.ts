import * as E from "fp-ts/Either";
import { LRUCache } from "lru-cache";
import { afterFailure, type Breaker, closedBreaker, pauseLeft } from "../../core/compaction/breaker.js";
import { type Problem, problem } from "../../core/problem.js";
import type { Runtime } from "../engine/runtime.js";
import type { TurnContext } from "../turn/turn-context.js";
import type { Answer, Rung } from "./rung.js";

/** By engine, then by rung. */
const breakers = new WeakMap<Runtime, LRUCache<string, Breaker>>();
const MOST_BREAKERS = 10_000;

/** Makes a rung's attempts, unless its breaker is open. `note` hears why each one failed. */
export async function tryRung(
  turn: TurnContext,
  rung: Rung,
  note: (why: Problem) => void,
): Promise<Answer | undefined> {
  const { runtime, key } = turn.draft.context;
  const records = breakers.get(runtime) ?? new LRUCache({ max: MOST_BREAKERS });
  breakers.set(runtime, records);
  // Summarizers are the engine's, but each call brings its own `resend`, with its owner's key and its model.
  const label =
    rung.name.method === "warm" ? JSON.stringify([key.owner, turn.options.model]) : JSON.stringify(rung.name);
  const breaker = () => records.get(label) ?? closedBreaker;

  const pause = pauseLeft(breaker(), runtime.now(), runtime.settings.ladder);
  const attempts = pause > 0 ? E.left(paused(breaker(), pause)) : await rung.plan();
  if (E.isLeft(attempts)) {
    note(attempts.left);
    return undefined;
  }
  for (const attempt of attempts.right) {
    const outcome = await attempt();
    if (E.isRight(outcome)) {
      records.delete(label);
      return outcome.right;
    }
    note(outcome.left);
    // A model that hangs is not waited for twice.
    if (outcome.left.code === "TIMEOUT") break;
  }
  records.set(label, afterFailure(breaker(), runtime.now()));
  return undefined;
}

const paused = ({ failures }: Breaker, ms: number): Problem =>
  problem("BREAKER_OPEN", `it is left out for another ${Math.ceil(ms / 1000)} s (failures in a row: ${failures})`);
