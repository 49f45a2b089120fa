import * as O from "fp-ts/Option";
import { isFields } from "../transcript/json.js";

/** One request's size. `prompt` includes cached tokens, once. */
export interface Usage {
  readonly prompt: number;
  readonly reply: number | undefined;
  readonly cached: number;
}

const PROMPT_TOTALS = ["prompt_tokens", "promptTokens", "promptTokenCount", "inputTokens.total", "prompt_eval_count"];
const INPUTS = ["input_tokens", "inputTokens", "input"];
/** Providers that report these leave them out of their input count. */
const CACHE_BESIDE_INPUT = {
  read: ["cache_read_input_tokens", "cacheRead", "cacheReadInputTokens", "cache_read_tokens"],
  write: ["cache_creation_input_tokens", "cacheWrite", "cacheWriteInputTokens", "cache_write_tokens"],
};
const CACHE_WITHIN_INPUT = [
  "prompt_tokens_details.cached_tokens",
  "input_tokens_details.cached_tokens",
  "input_token_details.cache_read",
  "inputTokenDetails.cacheReadTokens",
  "inputTokensDetails.cached_tokens",
  "inputTokensDetails.0.cached_tokens",
  "inputTokens.cacheRead",
  "cached_input_tokens",
  "cachedInputTokens",
  "cachedContentTokenCount",
  "prompt_cache_hit_tokens",
];
const REPLIES = [
  "completion_tokens",
  "completionTokens",
  "output_tokens",
  "outputTokens",
  "outputTokens.total",
  "output",
  "candidatesTokenCount",
  "eval_count",
];
/** Usage that is summed over several requests lists them under one of these keys; only the last is the context's size. */
const PER_REQUEST = ["iterations", "requestUsageEntries"];

/** Reads any provider's or framework's usage object. None if it holds no prompt size. */
export function readUsage(usage: unknown): O.Option<Usage> {
  if (!isFields(usage)) return O.none;
  const requests = PER_REQUEST.map((key) => usage[key]).find(Array.isArray);
  const last: unknown = requests?.at(-1) ?? usage;
  const first = (paths: readonly string[]) =>
    paths.map((path) => countAt(last, path)).find((count) => count !== undefined);

  const read = first(CACHE_BESIDE_INPUT.read);
  const input = first(INPUTS);
  const summed = input === undefined ? undefined : input + (read ?? 0) + (first(CACHE_BESIDE_INPUT.write) ?? 0);
  const prompt = first(PROMPT_TOTALS) ?? summed;
  if (prompt === undefined) return O.none;
  return O.some({ prompt, reply: first(REPLIES), cached: read ?? first(CACHE_WITHIN_INPUT) ?? 0 });
}

function countAt(value: unknown, path: string): number | undefined {
  const found = path
    .split(".")
    .reduce(
      (inner, key): unknown => (typeof inner === "object" && inner !== null ? Reflect.get(inner, key) : undefined),
      value,
    );
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? Math.round(found) : undefined;
}
