import { type Decoded, defaulted, integer, list, nodeReference, optional, required, text } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { MOST_TOKENS } from "./show.js";

const shape = {
  prompt: required(text, "The question"),
  query: optional(text, "Search words, if not those of the question"),
  node_ids: defaulted(list(nodeReference), [], "Look only below these summary nodes"),
  max_results: defaulted(integer(1, 25), 5),
  offset: defaulted(integer(0), 0),
  max_tokens: defaulted(integer(1, MOST_TOKENS), 2_000),
  context_max_tokens: defaulted(integer(1, 200_000), 32_000),
};

export type Args = Decoded<typeof shape>;

export const lcmExpandQuery = defineTool({
  description:
    "Answer a question from this conversation's archive without loading it into your context. Returns a side model's answer with its sources or, where there is no such model, the best passages with their (#N).",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).expandQuery(context, args),
});
