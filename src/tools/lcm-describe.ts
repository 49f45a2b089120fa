import type { Decoded } from "./arguments.js";
import { defaulted, integer, messageReference, nodeReference, optional, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";

const shape = {
  node_id: optional(nodeReference),
  store_id: optional(messageReference, 'e.g. "#17"'),
  session_id: optional(text),
  offset: defaulted(integer(0), 0),
  externalized_ref: unlisted(optional(messageReference)),
};

export type Args = Decoded<typeof shape>;

export const lcmDescribe = defineTool({
  description:
    "Size up a part of the archive before expanding it: a summary node with its text and children, or a message with its size and opening. With no arguments, the top summary nodes of this conversation.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).describe(context, args),
});
