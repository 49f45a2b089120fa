import { flag, listOf, name } from "../codecs.js";
import { checked, setting } from "../setting.js";

const toolChoice = checked<"default" | "all" | readonly string[]>(
  '"default", "all" or a list of tool names',
  (value) => value === "default" || value === "all" || listOf(name).is(value),
);

export const recallSchema = {
  tools: setting(toolChoice, "default", "Which tools `session.tools` holds."),
  recallHint: setting(
    flag,
    false,
    "Add a short, fixed hint on when to use the tools to the first user message and to summaries.",
  ),
};
