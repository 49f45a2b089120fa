import { DEFAULT_MAX_LINES, isToolRule, TOOL_RULE_SHAPE, type ToolRule } from "../../../core/brief/options.js";
import { listOf, mapOf, name, whole } from "../codecs.js";
import { checked, setting } from "../setting.js";

/** The engine passes these to the brief as they are. */
export const briefSchema = {
  maxLines: setting(whole(1), DEFAULT_MAX_LINES, "The most lines in a brief."),
  commands: setting(listOf(name), [], "Shell commands, by their first words, whose runs the brief keeps in a ledger."),
  tools: setting(
    mapOf(checked<ToolRule>(TOOL_RULE_SHAPE, isToolRule)),
    {},
    "What your own tools do, by tool name, where the shape of their arguments does not tell.",
  ),
};
