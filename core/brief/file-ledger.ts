import { estimateTokens } from "../fill/estimate-tokens.js";
import { type Digest, isFile } from "./digest.js";
import { merge } from "./merge.js";
import { select } from "./select.js";

/** The files changed and read, each with its `(#N)`; empty if there are none. */
export function fileLedger(digests: readonly Digest[], maxTokens: number): string {
  const { last, entries } = merge(digests);
  // No file is noise here, however old: the weights only decide which go first.
  const files = entries
    .filter(isFile)
    .map((entry) => ({ ...entry, weight: entry.weight * estimateTokens(entry.text) * 4 }));
  return select({ last, entries: files, names: [], settled: [] }, { maxTokens }).text;
}
