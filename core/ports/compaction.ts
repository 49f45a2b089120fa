/** Why a rung of the ladder did not write the summary. */
export interface Fallback {
  readonly method: "warm" | "auxiliary" | (string & {});
  /** The rung's position in `summarizers`. */
  readonly summarizer?: number;
  /** Such as `"TIMEOUT"`, `"CUT_OFF"` or `"BREAKER_OPEN"`. An open set. */
  readonly code: string;
  readonly message: string;
}

export interface Compaction {
  /** Which rung of the ladder wrote the summary. An open set. */
  readonly method: "brief" | "warm" | "auxiliary" | (string & {});
  readonly tokensBefore: number;
  readonly tokensAfter: number;
  /** For `"auxiliary"`: the position in `summarizers` of the one that finished the summary. */
  readonly summarizer?: number;
  /** For `"warm"`: the share of the request that the provider read from its cache, if the reply came with usage. */
  readonly cachedShare?: number;
  /** The attempts that came first, in order. Absent if there were none. */
  readonly fallbacks?: readonly Fallback[];
}
