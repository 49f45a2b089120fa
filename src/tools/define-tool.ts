import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Tool } from "../../core/ports/recall.js";
import { showValue } from "../../core/problem.js";
import type { Fields } from "../../core/transcript/json.js";
import type { SessionContext } from "../engine/session-context.js";
import { clockFor } from "../recall/time/read-time.js";
import { type Decoded, decodeArguments, givenArguments, type Shape, schemaOf } from "./arguments.js";

/** Sent as JSON, so that archived text stays visibly data. */
export interface Reply extends Fields {
  /** The arguments to change for the next page. The model gets them merged with those it gave. */
  readonly next?: Fields | undefined;
}

export interface ToolDefinition<Of extends Shape> {
  readonly description: string;
  readonly arguments: Of;
  /** A `TidemarkError` thrown here becomes the reply `{ error }`. */
  run(context: SessionContext, args: Decoded<Of>): Promise<Reply>;
}

export type ToolFactory = (name: string, context: SessionContext) => Tool;

export const defineTool =
  <Of extends Shape>({ description, arguments: shape, run }: ToolDefinition<Of>): ToolFactory =>
  (name, context) => ({
    name,
    description,
    inputSchema: schemaOf(shape),
    async execute(args) {
      context.runtime.queues.assertOpen();
      let warning: string | undefined;
      try {
        const given = givenArguments(args);
        warning = unknownArguments(shape, given);
        const clock = await clockFor(context.runtime, Object.values(given));
        const { next, ...reply } = await run(context, decodeArguments(shape, given, clock));
        const known = Object.entries(given).filter(([key]) => Object.hasOwn(shape, key));
        return JSON.stringify({ warning, ...reply, next: next && { ...Object.fromEntries(known), ...next } });
      } catch (error) {
        if (!(error instanceof TidemarkError)) throw error;
        return JSON.stringify({ error: error.message, warning });
      }
    },
  });

function unknownArguments(shape: Shape, given: Fields): string | undefined {
  const unknown = Object.keys(given).filter((key) => !Object.hasOwn(shape, key));
  if (unknown.length === 0) return undefined;
  const known = Object.keys(schemaOf(shape).properties).join(", ") || "none";
  return `Unknown arguments were ignored: ${unknown.slice(0, 5).map(showValue).join(", ")}. This tool takes: ${known}.`;
}
