import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { convertToOpenAITool } from "@langchain/core/utils/function_calling";
import { type AgentMiddleware, createMiddleware, type ModelRequest } from "langchain";
import type { Tool } from "../../../core/ports/recall.js";
import type { Engine, Session, SessionOptions } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";
import { forcesTool } from "../shared/forces-tool.js";
import { sendFitted, type Windows } from "../shared/prepare-and-send.js";
import { keepReply, type Reply, resendWith } from "../shared/reply.js";
import { refuseServerHistory } from "../shared/server-history.js";
import { messageFormat } from "./message-format.js";

export interface MiddlewareOptions extends Pick<SessionOptions, "platform"> {
  /** Whose threads these are: a name, or a function of the run's `configurable`. Default: the engine's owner. */
  readonly owner?: string | ((configurable: Fields) => unknown) | undefined;
}

/** Agent middleware that keeps each thread inside the window, and adds the recall tools. The thread id names the session. */
export function tidemarkMiddleware(engine: Engine, { owner, platform }: MiddlewareOptions = {}): AgentMiddleware {
  const windows: Windows = new Map();

  function sessionOf(configurable: Fields = {}): Session {
    const id = idFrom("thread_id", configurable.thread_id, "Pass { configurable: { thread_id } } to the agent.");
    // A run that lacks its user must not fall to the engine's owner, whose sessions it could then read.
    const whose =
      typeof owner === "function"
        ? idFrom("owner", owner(configurable), "Pass what `owner` reads in `configurable`.")
        : owner;
    return engine.session(id, { owner: whose, platform });
  }

  return createMiddleware({
    name: "tidemark",

    // Every session has the same tools. Which session runs one is only known when it is called.
    tools: engine.session("tools").tools.map((offered) => recallTool(offered, sessionOf)),

    async wrapModelCall(request, handler) {
      const session = sessionOf(request.runtime.configurable);
      const { model, maxTokens, previous_response_id, conversation } = settingsOf(request);
      refuseServerHistory({ previous_response_id, conversation });
      const response = await sendFitted(
        session,
        request.messages,
        async (messages) => handler({ ...request, messages }),
        {
          format: messageFormat,
          system: request.systemMessage.text,
          tools: request.tools.map((offered) => convertToOpenAITool(offered)),
          model: typeof model === "string" ? model : undefined,
          maxOutputTokens: typeof maxTokens === "number" && maxTokens > 0 ? maxTokens : undefined,
          signal: request.runtime.signal,
          resend: resendWith(messageFormat, (messages, signal) => askAside(request, messages, signal)),
        },
        { windows },
      );
      await keepReply(session, messageFormat, request.messages, replyOf(response));
      return response;
    },
  });
}

/** The model is shown the schema, but LangChain must not enforce it: the tools take loose arguments and word their own errors. */
function recallTool({ name, description, inputSchema }: Tool, sessionOf: (configurable?: Fields) => Session) {
  const run = async (args: unknown, { configurable }: { configurable?: Fields }) =>
    sessionOf(configurable)
      .tools.find((recall) => recall.name === name)
      ?.execute(args);
  const lenient = tool(run, { name, description, schema: { type: "object" } });
  return Object.assign(tool(run, { name, description, schema: inputSchema }), { invoke: lenient.invoke.bind(lenient) });
}

function idFrom(name: string, value: unknown, remedy: string): string {
  if (typeof value === "string" || typeof value === "number") return String(value);
  throw new TidemarkError(
    "INVALID_OPTION",
    `${name}: expected a string or a number, got ${showValue(value)}. ${remedy}`,
  );
}

/** Chat models keep their settings as fields, under names that most of them share. One made from a string keeps them apart. */
function settingsOf({ model, modelSettings }: Pick<ModelRequest, "model" | "modelSettings">): Fields {
  const own: Fields = isFields(model) ? model : {};
  return { ...own, ...(isFields(own._defaultConfig) && own._defaultConfig), ...modelSettings };
}

/** Asks the model itself. Through the handler, the answer would show in the user's stream. */
async function askAside(
  { model, tools, toolChoice, modelSettings, systemMessage }: Omit<ModelRequest, "state" | "runtime">,
  messages: BaseMessage[],
  signal: AbortSignal,
): Promise<Reply> {
  const bound: typeof model =
    "bindTools" in model && typeof model.bindTools === "function"
      ? model.bindTools(tools, { ...modelSettings, tool_choice: forcesTool(toolChoice) ? undefined : toolChoice })
      : model;
  const prompt = systemMessage.text === "" ? messages : [systemMessage, ...messages];
  return replyOf(await bound.invoke(prompt, { signal, callbacks: [], tags: ["nostream"] }));
}

/** With a response format, the handler returns the messages beside the parsed answer. */
function replyOf(response: unknown): Reply {
  const messages: unknown[] = isFields(response) && Array.isArray(response.messages) ? response.messages : [response];
  const reply = messages.find(AIMessage.isInstance);
  const { finish_reason, stop_reason, status }: Fields = reply?.response_metadata ?? {};
  return { messages, usage: reply?.usage_metadata, finish: finish_reason ?? stop_reason ?? status };
}
