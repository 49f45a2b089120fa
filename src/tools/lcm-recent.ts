import { levels } from "../../core/recall/time/plan-rollups.js";
import type { Decoded } from "./arguments.js";
import { choice, defaulted, integer, optional, required, text } from "./arguments.js";
import { defineTool } from "./define-tool.js";

const shape = {
  period: required(
    text,
    'English or German: "today", "7d", "last 6h", "last week", "since Monday", "im März", "2025-03-01 to 2025-03-09"',
  ),
  scope: defaulted(choice(["conversation", "all"], ["current"]), "conversation", "all: every conversation of the user"),
  session_id: optional(text),
  level: optional(choice(levels)),
  limit: defaulted(integer(1, 200), 10),
  offset: defaulted(integer(0), 0),
};

export type Args = Decoded<typeof shape>;

export const lcmRecent = defineTool({
  description:
    "What happened in a period: summaries by day, week or month, newest first, each line with its (#N). For more detail, ask again for one of a section's days.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).recent(context, args),
});
