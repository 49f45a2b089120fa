import { jsonSchema, type Tool, tool } from "ai";
import type { Session } from "../../../core/ports/session.js";

/** `session.tools`, to spread into a call's `tools`. Middleware cannot add tools that run. */
export const tidemarkTools = (session: Session): Record<string, Tool<unknown, string>> =>
  Object.fromEntries(
    session.tools.map((recall) => [
      recall.name,
      tool({
        description: recall.description,
        inputSchema: jsonSchema<unknown>(recall.inputSchema),
        // A strict tool has no optional arguments.
        strict: false,
        execute: (args) => recall.execute(args),
      }),
    ]),
  );
