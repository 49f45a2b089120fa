import * as O from "fp-ts/Option";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { readUsage, type Usage } from "../../core/fill/usage.js";
import { showValue } from "../../core/problem.js";

/** The counts in what was passed to `observe`. Undefined if there are none, as after some streams and aborted requests. */
export function observedUsage(usage: unknown): Usage | undefined {
  if (usage === undefined || usage === null) return undefined;
  const counts = O.toUndefined(readUsage(usage));
  if (counts) return counts.prompt > 0 ? counts : undefined;
  const keys = typeof usage === "object" ? ` with the keys ${Object.keys(usage).slice(0, 8).join(", ")}` : "";
  throw new TidemarkError(
    "INVALID_USAGE",
    `observe: expected a usage object such as { prompt_tokens }, got ${showValue(usage)}${keys}.`,
  );
}
