import { estimateTokens } from "../fill/estimate-tokens.js";
import type { NumberedMessage } from "../transcript/message.js";
import { type Digest, inOrder } from "./digest.js";
import { extract } from "./extract/index.js";
import { filter } from "./filter.js";
import { merge } from "./merge.js";
import { normalize } from "./normalize.js";
import type { BriefOptions } from "./options.js";
import { select } from "./select.js";

export type { Digest } from "./digest.js";
export { fileLedger } from "./file-ledger.js";
export type { BriefOptions, ToolRule } from "./options.js";

/** A stretch cannot tell which of its sentences correct or close an earlier one, so it keeps more than a small brief shows. */
const LEAST_DIGEST_TOKENS = 1_000;
const STORED_NAMES = 150;
const STORED_SETTLED = 100;

/** What a brief chose and why. */
export interface BriefReport {
  /** The estimated size of the brief. */
  readonly tokens: number;
  /** How many sentences, calls and files there were to choose from. */
  readonly candidates: number;
  /** In the order of choosing. `score` is the gain per token; `kind` and `reason` are open sets. */
  readonly chosen: readonly { id: number; kind: string; text: string; tokens: number; score: number; reason: string }[];
  /** The names listed without a sentence. */
  readonly names: readonly string[];
}

const survey = (messages: readonly NumberedMessage[], options: BriefOptions): Digest =>
  extract(filter(normalize(messages), options), options);

const round = (value: number): number => Math.round(value * 100) / 100;

/** The brief of some messages, in one go. */
export function briefOf(
  messages: readonly NumberedMessage[],
  options: BriefOptions,
): { text: string; report: BriefReport } {
  const digest = merge([survey(messages, options)]);
  const { text, choices, names } = select(digest, options);
  const chosen = choices.map(({ entry: { id, kind, text }, tokens, score, reason }) => ({
    id,
    kind,
    text,
    tokens,
    score: round(score),
    reason,
  }));
  return { text, report: { tokens: estimateTokens(text), candidates: digest.entries.length, chosen, names } };
}

/** What is worth keeping of a stretch of messages, for later briefs to be built from. */
export const digestOf = (messages: readonly NumberedMessage[], options: BriefOptions): Digest =>
  mergeDigests([survey(messages, options)], options);

/** Merges digests of consecutive stretches, oldest first, into one of the same size, or of the least size of a digest. */
export function mergeDigests(digests: readonly Digest[], options: BriefOptions): Digest {
  const digest = merge(digests);
  const heaviest = <Pair extends readonly [string, number]>(pairs: readonly Pair[], count: number) =>
    pairs.toSorted((a, b) => b[1] - a[1]).slice(0, count);
  return {
    ...digest,
    entries: select(digest, { ...options, maxTokens: Math.max(options.maxTokens, LEAST_DIGEST_TOKENS) })
      .choices.map(({ entry }) => ({ ...entry, weight: round(entry.weight) }))
      .sort(inOrder),
    names: heaviest(digest.names, STORED_NAMES).map(([name, weight]) => [name, round(weight)]),
    settled: heaviest(digest.settled, STORED_SETTLED),
  };
}

/** The text of a brief over `digests`, oldest first, within the budget. */
export const formatBrief = (digests: readonly Digest[], options: BriefOptions): string =>
  select(merge(digests), options).text;
