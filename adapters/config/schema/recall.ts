import { type ToolName, toolNames } from "../../../core/recall/tool-names.js";
import { flag, listOf, oneOf } from "../codecs.js";
import { checked, setting } from "../setting.js";

const toolChoice = checked<"default" | "all" | readonly (ToolName | (string & {}))[]>(
  `"default", "all" or a list of tool names (${toolNames.join(", ")})`,
  (value) => value === "default" || value === "all" || listOf(oneOf(...toolNames)).is(value),
);

export const recallSchema = {
  tools: setting(toolChoice, "default", "Which tools `session.tools` holds."),
  recallHint: setting(
    flag,
    false,
    "Add a short, fixed hint on when to use the tools to the first user message and to summaries.",
  ),
};
