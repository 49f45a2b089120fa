import type { Settings } from "../../adapters/config/schema/index.js";
import type { Tool } from "../../core/ports/recall.js";
import { defaultToolNames, type ToolName, toolNames } from "../../core/recall/tool-names.js";
import type { SessionContext } from "../engine/session-context.js";
import type { ToolFactory } from "./define-tool.js";
import { lcmExpand } from "./lcm-expand.js";
import { lcmGrep } from "./lcm-grep.js";
import { sessionSearch } from "./session-search.js";

/** A tool that only lacks its session. */
export type UnboundTool = (context: SessionContext) => Tool;

const defaultTools: Partial<Record<ToolName, ToolFactory>> = {
  session_search: sessionSearch,
  lcm_grep: lcmGrep,
  lcm_expand: lcmExpand,
};

/** The tools that the setting chooses, always in the same order, because they are part of the cached prefix. */
export function loadTools(tools: Settings["tools"]): Promise<UnboundTool[]> {
  const chosen = tools === "all" ? toolNames : tools === "default" ? defaultToolNames : tools;
  const load = async (name: ToolName): Promise<UnboundTool> => {
    const factory = defaultTools[name] ?? (await import("../on-demand.js")).allTools[name];
    return (context) => factory(name, context);
  };
  return Promise.all(toolNames.filter((name) => chosen.includes(name)).map(load));
}

export const toolsFor = (context: SessionContext): Tool[] => context.runtime.tools.map((bind) => bind(context));
