import { isFields } from "../../../core/transcript/json.js";

/** What to pass as `tools`, so that the schema which a reply must follow is counted too. */
export const withOutput = (tools: unknown, output: unknown): unknown =>
  isFields(output) && output.type !== "text" ? [tools, output] : tools;
