import { type Tool, type ToolInputParameters, tool } from "@openai/agents";
import type { Session } from "../../../core/ports/session.js";

type LooseSchema = Extract<ToolInputParameters, { additionalProperties: true }>;

/** `session.tools`, to spread into an agent's `tools`. */
export const tidemarkTools = <Context = unknown>(session: Session): Tool<Context>[] =>
  session.tools.map((recall) =>
    tool({
      name: recall.name,
      description: recall.description,
      parameters: { required: [], ...recall.inputSchema, additionalProperties: true } as LooseSchema,
      // A strict tool has no optional arguments.
      strict: false,
      execute: (args) => recall.execute(args),
    }),
  );
