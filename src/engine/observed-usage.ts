import * as O from "fp-ts/Option";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { readUsage, type Usage } from "../../core/fill/usage.js";
import { showValue } from "../../core/problem.js";
import { isFields } from "../../core/transcript/json.js";

/** The counts in what was passed to `observe`. Undefined if there are none, as after some streams and aborted requests. */
export function observedUsage(usage: unknown): Usage | undefined {
  if (isBlank(usage)) return undefined;
  const counts = O.toUndefined(readUsage(usage));
  if (counts) return counts.prompt > 0 ? counts : undefined;
  const keys = isFields(usage) ? ` with the keys ${Object.keys(usage).slice(0, 8).join(", ")}` : "";
  throw new TidemarkError(
    "INVALID_USAGE",
    `observe: expected a usage object such as { prompt_tokens }, got ${showValue(usage)}${keys}.`,
  );
}

/** Frameworks keep their usage object's shape when the provider gave no counts. */
const isBlank = (value: unknown, depth = 3): boolean =>
  value === undefined ||
  value === null ||
  Number.isNaN(value) ||
  (depth > 0 && isFields(value) && Object.values(value).every((field) => isBlank(field, depth - 1)));
