import type { LanguageModelMiddleware } from "ai";
import type { PrepareOptions, Session } from "../../../core/ports/session.js";
import { isFields } from "../../../core/transcript/json.js";
import { blocksOf } from "../../formats/content.js";
import { forcesTool } from "../shared/forces-tool.js";
import { letGo, peek } from "../shared/peek.js";
import { sendFitted } from "../shared/prepare-and-send.js";
import { keepReply, type Reply, resendWith } from "../shared/reply.js";
import { refuseServerHistory } from "../shared/server-history.js";
import { withOutput } from "../shared/with-output.js";
import { promptFormat } from "./prompt-format.js";
import { askStreamed, askWhole, type Model, type Params, replyOf, watchReply } from "./reply.js";

const OPENING = new Set(["stream-start", "response-metadata", "raw"]);

/** Middleware for `wrapLanguageModel` that keeps `session`'s conversation inside the window. */
export function tidemarkMiddleware(session: Session): LanguageModelMiddleware {
  const keep = (params: Params, reply: Reply) =>
    keepReply(
      session,
      promptFormat,
      params.prompt,
      willBeCompleted(reply, params) ? { ...reply, messages: [] } : reply,
    );

  return {
    specificationVersion: "v3",

    async wrapGenerate({ model, params }) {
      const generate = (prompt: Params["prompt"]) => model.doGenerate({ ...params, prompt });
      const result = await sendFitted(session, params.prompt, generate, optionsFor(model, params, askWhole));
      await keep(params, replyOf(result));
      return result;
    },

    async wrapStream({ model, params }) {
      async function open(prompt: Params["prompt"]) {
        const result = await model.doStream({ ...params, prompt });
        const [stream, copy] = result.stream.tee();
        return { result: { ...result, stream }, first: await peek(copy, (part) => !OPENING.has(part.type)) };
      }
      const { result } = await sendFitted(session, params.prompt, open, optionsFor(model, params, askStreamed), {
        errorIn: ({ first }) => (first?.type === "error" ? first.error : undefined),
        discard: ({ result }) => letGo(result.stream),
      });
      return { ...result, stream: result.stream.pipeThrough(watchReply((reply) => keep(params, reply))) };
    },
  };
}

function optionsFor(model: Model, params: Params, ask: typeof askWhole): PrepareOptions<Params["prompt"][number]> {
  for (const { previousResponseId, conversation } of Object.values(params.providerOptions ?? {}).filter(isFields)) {
    refuseServerHistory({ previousResponseId, conversation });
  }
  const forProse = {
    responseFormat: undefined,
    toolChoice: forcesTool(params.toolChoice) ? undefined : params.toolChoice,
  };
  return {
    format: promptFormat,
    tools: withOutput(params.tools, params.responseFormat),
    model: model.modelId || undefined,
    maxOutputTokens: params.maxOutputTokens,
    signal: params.abortSignal,
    resend: resendWith(promptFormat, (prompt, abortSignal) =>
      ask(model, { ...params, ...forProse, prompt, abortSignal }),
    ),
  };
}

/**
 * Whether the reply calls a tool whose schema has defaults. The SDK adds those to the call, so the reply is left for
 * the next request to archive, rather than stored in two versions.
 */
function willBeCompleted({ messages }: Reply, { tools = [] }: Params): boolean {
  const called = blocksOf(blocksOf(messages)[0]?.content).map((part) => part.toolName);
  return tools.some((tool) => called.includes(tool.name) && JSON.stringify(tool).includes('"default":'));
}
