import * as E from "fp-ts/Either";
import { problem } from "../../core/problem.js";
import { auxiliaryRungs } from "./auxiliary-rungs.js";
import type { Job, Rung } from "./rung.js";
import { warmRung } from "./warm-rung.js";

/** The rungs above the brief, for the strategies "warm" and "auxiliary". */
export function modelRungs(job: Job): Rung[] {
  const { strategy, summarizers } = job.turn.draft.context.runtime.settings;
  if (strategy === "warm") return [warmRung(job), ...auxiliaryRungs(job)];
  const missing = problem("NOT_CONFIGURED", 'the strategy is "auxiliary", but `summarizers` is empty');
  return summarizers.length > 0
    ? auxiliaryRungs(job)
    : [{ name: { method: "auxiliary" }, plan: async () => E.left(missing) }];
}
