import type { AgentInputItem, Model, ModelRequest } from "@openai/agents";
import type { PrepareOptions, Session } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { openAiAgents } from "../../formats/openai-agents.js";
import { TidemarkError } from "../../tidemark-error.js";
import { forcesTool } from "../shared/forces-tool.js";
import { sendFitted } from "../shared/prepare-and-send.js";
import { keepReply, resendWith } from "../shared/reply.js";
import { refuseServerHistory } from "../shared/server-history.js";
import { withOutput } from "../shared/with-output.js";
import { askStreamed, askWhole, opened, replyOf } from "./reply.js";

export interface ModelOptions {
  /** The model's name, for `compaction.modelThresholds`. A `Model` does not tell it. */
  readonly name?: string | undefined;
}

/** Wraps an agent's model so that `session`'s conversation stays inside the window. */
export function tidemarkModel(model: Model, session: Session, { name }: ModelOptions = {}): Model {
  if (typeof model?.getResponse !== "function") {
    throw new TidemarkError(
      "INVALID_OPTION",
      `model: expected a Model, such as \`await new OpenAIProvider().getModel(name)\`, got ${showValue(model)}.`,
    );
  }

  function optionsFor(request: ModelRequest, ask: typeof askWhole): PrepareOptions<AgentInputItem> {
    const { previousResponseId, conversationId } = request;
    refuseServerHistory({ previousResponseId, conversationId });
    return {
      format: openAiAgents,
      model: name,
      system: request.systemInstructions,
      tools: withOutput([...request.tools, ...request.handoffs], request.outputType),
      maxOutputTokens: request.modelSettings.maxTokens,
      signal: request.signal,
      resend: resendWith(openAiAgents, (input, signal) => ask(model, { ...askingForProse(request), input, signal })),
    };
  }

  return {
    supportsPromptModelSelection: model.supportsPromptModelSelection,
    getRetryAdvice: model.getRetryAdvice?.bind(model),

    async getResponse(request) {
      const history = historyOf(request);
      const send = (input: AgentInputItem[]) => model.getResponse({ ...request, input });
      const response = await sendFitted(session, history, send, optionsFor(request, askWhole));
      await keepReply(session, openAiAgents, history, replyOf(response));
      return response;
    },

    async *getStreamedResponse(request) {
      const history = historyOf(request);
      const send = (input: AgentInputItem[]) => opened(model.getStreamedResponse({ ...request, input }));
      for await (const event of await sendFitted(session, history, send, optionsFor(request, askStreamed))) {
        if (event.type === "response_done") await keepReply(session, openAiAgents, history, replyOf(event.response));
        yield event;
      }
    },
  };
}

const askingForProse = (request: ModelRequest): ModelRequest => ({
  ...request,
  outputType: "text",
  ...(forcesTool(request.modelSettings.toolChoice) && {
    modelSettings: { ...request.modelSettings, toolChoice: undefined },
  }),
});

const historyOf = ({ input }: ModelRequest): AgentInputItem[] =>
  typeof input === "string" ? [{ type: "message", role: "user", content: input }] : input;
