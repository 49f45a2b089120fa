export interface Compaction {
  /** Which rung of the ladder wrote the summary. An open set. */
  readonly method: "brief" | "warm" | "auxiliary" | (string & {});
  readonly tokensBefore: number;
  readonly tokensAfter: number;
}
