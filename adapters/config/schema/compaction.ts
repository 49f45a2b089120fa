import { flag, mapOf, oneOf, share, whole } from "../codecs.js";
import { optional, setting } from "../setting.js";

export const compactionSchema = {
  compaction: {
    enabled: setting(
      flag,
      true,
      "Off leaves compaction to the host: `prepare` archives and measures, and only `compact` shortens.",
    ),
    threshold: optional(
      share,
      "The share of the usable window at which to compact. Default: 0.75 for windows under 512K, else 0.5.",
    ),
    modelThresholds: setting(
      mapOf(share),
      {},
      "`threshold` by model. The longest key that the model's name contains wins.",
    ),
    thresholdTokens: optional(whole(1), "A cap on the compaction point, in tokens."),
    rule: setting(
      oneOf("default", "hermes"),
      "default",
      "`hermes` adds Hermes Agent's floors: 0.75 under 512K, and 64,000 tokens.",
    ),
    tailMessages: setting(whole(1), 32, "The most messages that a compaction leaves as they are."),
    tailTokens: setting(whole(1), 20_000, "The most tokens they may take. Small windows get less."),
    summaryTokens: setting(whole(100), 4_000, "The most tokens for the summary in the view. Small windows get less."),
  },
  graph: {
    leafTokens: setting(whole(100), 20_000, "The source tokens for each leaf summary."),
    fanIn: setting(whole(2), 4, "How many summaries of one depth are condensed into one."),
    maxDepth: setting(whole(1), 3, "The greatest depth of condensed summaries."),
  },
  largePayloads: {
    enabled: setting(
      flag,
      false,
      "Show large tool results and media as a preview with their `(#N)`, from their first appearance.",
    ),
    thresholdChars: setting(
      whole(200),
      12_000,
      "The size above which a tool result or an inline file counts as large.",
    ),
    userMedia: setting(
      flag,
      true,
      "Also leave out large images and files that the user sends. The model then never sees them.",
    ),
    previewTokens: setting(whole(40), 300, "The size of the preview."),
  },
};
