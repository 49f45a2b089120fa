import type { InputSchema, Tool } from "../../../core/ports/recall.js";
import type { Session } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";

interface Described {
  name: string;
  description: string;
}

/** How each API spells a tool's definition and its result. */
interface Spellings {
  openai: {
    definition: { type: "function"; function: Described & { parameters: InputSchema } };
    result: { role: "tool"; tool_call_id: string; content: string };
  };
  "openai-responses": {
    definition: Described & { type: "function"; parameters: InputSchema; strict: false };
    result: { type: "function_call_output"; call_id: string; output: string };
  };
  anthropic: {
    definition: Described & { input_schema: InputSchema };
    result: { type: "tool_result"; tool_use_id: string; content: string };
  };
}

export interface ProviderTools<Api extends keyof Spellings> {
  /** For the request's `tools`. */
  readonly definitions: Spellings[Api]["definition"][];
  /** Runs one call from a reply, and resolves to its result. Undefined for a call to any other tool. */
  run(call: unknown): Promise<Spellings[Api]["result"] | undefined>;
}

interface Speller<Api extends keyof Spellings> {
  define(tool: Tool): Spellings[Api]["definition"];
  read(call: Fields): { id: unknown; name: unknown; input: unknown };
  answer(id: string, text: string): Spellings[Api]["result"];
}

const SPELLERS: { [Api in keyof Spellings]: Speller<Api> } = {
  openai: {
    define: ({ name, description, inputSchema: parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    }),
    read({ id, function: tool }) {
      const { name, arguments: input }: Fields = isFields(tool) ? tool : {};
      return { id, name, input };
    },
    answer: (id, content) => ({ role: "tool", tool_call_id: id, content }),
  },
  "openai-responses": {
    // This API is strict unless told otherwise, and a strict tool has no optional arguments.
    define: ({ name, description, inputSchema: parameters }) => ({
      type: "function",
      name,
      description,
      parameters,
      strict: false,
    }),
    read: ({ call_id: id, name, arguments: input }) => ({ id, name, input }),
    answer: (id, output) => ({ type: "function_call_output", call_id: id, output }),
  },
  anthropic: {
    define: ({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }),
    read: ({ id, name, input }) => ({ id, name, input }),
    answer: (id, content) => ({ type: "tool_result", tool_use_id: id, content }),
  },
};

/** `session.tools` as a provider's API spells them. Default: Chat Completions. */
export function providerTools<Api extends keyof Spellings = "openai">(
  session: Session,
  format?: Api,
): ProviderTools<Api> {
  const api = format ?? ("openai" as Api);
  if (!Object.hasOwn(SPELLERS, api)) {
    const names = Object.keys(SPELLERS).map(showValue).join(", ");
    throw new TidemarkError("INVALID_OPTION", `format: expected one of ${names}, got ${showValue(api)}.`);
  }
  const { define, read, answer } = SPELLERS[api];
  return {
    definitions: session.tools.map(define),
    async run(call) {
      const { id, name, input } = read(isFields(call) ? call : {});
      const tool = session.tools.find((tool) => tool.name === name);
      // Arguments that do not parse go to the tool as they are, and it tells the model what it expects.
      const args = typeof input === "string" ? (parseJson(input || "{}") ?? input) : input;
      return tool && answer(String(id), await tool.execute(args));
    },
  };
}
