import * as E from "fp-ts/Either";
import { LRUCache } from "lru-cache";
import { messageOf } from "../../adapters/tidemark-error.js";
import { afterFailure, type Breaker, closedBreaker, pauseLeft } from "../../core/compaction/breaker.js";
import type { Compaction, Fallback } from "../../core/ports/compaction.js";
import { type Problem, problem } from "../../core/problem.js";
import type { Runtime } from "../engine/runtime.js";
import type { TurnContext } from "../turn/turn-context.js";
import type { Answer, Job, Rung } from "./rung.js";

export type Report = Omit<Compaction, "tokensBefore" | "tokensAfter">;

/** By engine, then by rung. */
const breakers = new WeakMap<Runtime, LRUCache<string, Breaker>>();
const MOST_BREAKERS = 10_000;

/** Asks one rung after another, from `strategy` down. The job's own graph is the brief, which cannot fail. */
export async function descendLadder(job: Job): Promise<Pick<Answer, "growth"> & { readonly report: Report }> {
  const { turn } = job;
  const fallbacks: Fallback[] = [];
  const finish = (name: Report, { growth, ...figures }: Answer) => ({
    growth,
    report: { ...name, ...figures, ...(fallbacks.length > 0 && { fallbacks }) },
  });

  for (const rung of await rungsFor(job)) {
    const answer = await tryRung(turn, rung, ({ code, message }) => {
      fallbacks.push({ ...rung.name, code, message });
      turn.warnings.push({ code: "SUMMARY_FALLBACK", message: `No summary from ${labelOf(rung)}: ${message}.` });
    });
    if (answer) return finish(rung.name, answer);
  }
  return finish({ method: "brief" }, { growth: job.growth });
}

/** The code that asks models is loaded only for a strategy that does. */
async function rungsFor(job: Job): Promise<Rung[]> {
  const { strategy } = job.turn.draft.context.runtime.settings;
  if (strategy === "brief") return [];
  return import("../on-demand.js").then(
    ({ modelRungs }) => modelRungs(job),
    (error) => {
      const unloaded = problem("REQUEST_FAILED", `its code could not be loaded: ${messageOf(error)}`);
      return [{ name: { method: strategy }, plan: async () => E.left(unloaded) }];
    },
  );
}

async function tryRung(turn: TurnContext, rung: Rung, note: (why: Problem) => void): Promise<Answer | undefined> {
  const { runtime, key } = turn.draft.context;
  const records = breakers.get(runtime) ?? new LRUCache({ max: MOST_BREAKERS });
  breakers.set(runtime, records);
  // Summarizers are the engine's, but each call brings its own `resend`, with its owner's key and its model.
  const label = rung.name.method === "warm" ? JSON.stringify([key.owner, turn.options.model]) : labelOf(rung);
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

const labelOf = ({ name }: Rung): string =>
  name.summarizer === undefined ? `${name.method} compaction` : `summarizers[${name.summarizer}]`;
