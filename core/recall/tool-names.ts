/** Every tool that `session.tools` can hold. */
export const toolNames = [
  "session_search",
  "lcm_grep",
  "lcm_recall",
  "lcm_expand",
  "lcm_describe",
  "lcm_expand_query",
  "lcm_load_session",
  "lcm_status",
  "lcm_inspect",
  "lcm_doctor",
  "lcm_recent",
  "lcm_query_state",
  "lcm_compute",
  "lcm_evidence_pack",
  "lcm_compile_evidence",
  "lcm_retrieve",
] as const;

export type ToolName = (typeof toolNames)[number];

export const defaultToolNames: readonly ToolName[] = ["session_search", "lcm_grep", "lcm_expand"];

const RECALL_TOOL = new RegExp(`(?:^|[^a-z0-9])(?:${toolNames.join("|")})$`, "i");

/** Whether a call goes to one of these tools, with or without a host's prefix such as `mcp__memory__`. */
export const isRecallTool = (name: string | undefined): boolean => name !== undefined && RECALL_TOOL.test(name);
