import { messageOf } from "../../adapters/tidemark-error.js";
import type { Compaction, Fallback } from "../../core/ports/compaction.js";
import { type Problem, problem } from "../../core/problem.js";
import type { Answer, Job, Rung } from "./rung.js";

export type Report = Omit<Compaction, "tokensBefore" | "tokensAfter">;

/** Asks one rung after another, from `strategy` down. The job's own graph is the brief, which cannot fail. */
export async function descendLadder(job: Job): Promise<Pick<Answer, "growth"> & { readonly report: Report }> {
  const { turn } = job;
  const { strategy } = turn.draft.context.runtime.settings;
  const fallbacks: Fallback[] = [];
  const finish = (name: Report, { growth, ...figures }: Answer) => ({
    growth,
    report: { ...name, ...figures, ...(fallbacks.length > 0 && { fallbacks }) },
  });
  const note = (name: Rung["name"], { code, message }: Problem): undefined => {
    fallbacks.push({ ...name, code, message });
    turn.warnings.push({ code: "SUMMARY_FALLBACK", message: `No summary from ${labelOf(name)}: ${message}.` });
  };

  // The code that asks models is loaded only for a strategy that does.
  const models =
    strategy !== "brief" &&
    (await import("../on-demand.js").catch((error) =>
      note({ method: strategy }, problem("REQUEST_FAILED", `its code could not be loaded: ${messageOf(error)}`)),
    ));
  if (models) {
    for (const rung of await models.modelRungs(job)) {
      const answer = await models.tryRung(turn, rung, (why) => note(rung.name, why));
      if (answer) return finish(rung.name, answer);
    }
  }
  return finish({ method: "brief" }, { growth: job.growth });
}

const labelOf = ({ method, summarizer }: Rung["name"]): string =>
  summarizer === undefined ? `${method} compaction` : `summarizers[${summarizer}]`;
