import type { Embedder } from "../../../core/ports/embedder.js";
import { type ToolName, toolNames } from "../../../core/recall/tool-names.js";
import { flag, listOf, name, oneOf, port, whole } from "../codecs.js";
import { checked, optional, setting } from "../setting.js";

const toolChoice = checked<"default" | "all" | readonly (ToolName | (string & {}))[]>(
  `"default", "all" or a list of tool names (${toolNames.join(", ")})`,
  (value) => value === "default" || value === "all" || listOf(oneOf(...toolNames)).is(value),
);

const embeds = port<Embedder>("an embedder", "embed");

const embedder = checked<Embedder>(
  "an embedder, such as openAiEmbedder(options) or localEmbedder(): an object with a model name and an embed method",
  (value) => embeds.is(value) && name.is(value.model),
);

export const recallSchema = {
  tools: setting(toolChoice, "default", "Which tools `session.tools` holds."),
  recallHint: setting(
    flag,
    false,
    "Add a short, fixed hint on when to use the tools to the first user message and to summaries.",
  ),
  embedder: optional(embedder, "Turns on search by meaning. It receives archived text and queries."),
  embedding: {
    queryTimeoutMs: setting(whole(1), 3_000, "How long a search waits for the embedder before full text answers."),
    timeoutMs: setting(whole(1), 120_000, "How long the embedder may take for up to 64 archived texts."),
    maxChunks: setting(
      whole(1),
      16,
      "How many chunks, of up to 800 characters, of one message or summary are embedded.",
    ),
    cacheBytes: setting(whole(1), 128_000_000, "Memory for vectors. Those that do not fit are read for each search."),
  },
};
