import type { LanguageModelMiddleware } from "ai";
import { type Fields, parseJson } from "../../../core/transcript/json.js";
import { without } from "../../formats/content.js";
import { brokenOff, type Reply } from "../shared/reply.js";

// The SDK does not export these types by name, and the installed version decides what they are.
type Wrapped = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0];
export type Model = Wrapped["model"];
export type Params = Wrapped["params"];
type Generated = Pick<Awaited<ReturnType<Model["doGenerate"]>>, "content" | "usage" | "finishReason">;
type Content = Generated["content"][number];
export type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

/** Parts that return in the next prompt as they are. The last two came with version 7. */
const SENT_BACK = new Set(["file", "reasoning-file", "custom"]);

/** A model's result as the SDK will put it into the next prompt. */
export const replyOf = ({ content, usage, finishReason }: Generated): Reply => ({
  messages: [{ role: "assistant", content: content.flatMap(promptPart) }],
  usage,
  finish: finishReason.unified,
});

function promptPart(part: Content): Fields | Fields[] {
  const options = part.providerMetadata && { providerOptions: part.providerMetadata };
  switch (part.type) {
    case "text":
    case "reasoning":
      return part.type === "text" && part.text === "" ? [] : { type: part.type, text: part.text, ...options };
    case "tool-call": {
      const { type, toolCallId, toolName, providerExecuted } = part;
      const input = parseJson(part.input) ?? {};
      return { type, toolCallId, toolName, input, ...(providerExecuted && { providerExecuted }), ...options };
    }
    case "tool-result": {
      const { type, toolCallId, toolName, result: value, isError } = part;
      const kind = isError ? "error-json" : typeof value === "string" ? "text" : "json";
      return part.preliminary ? [] : { type, toolCallId, toolName, output: { type: kind, value }, ...options };
    }
    default:
      return SENT_BACK.has(part.type) ? { ...without(part, "providerMetadata"), ...options } : [];
  }
}

/** Passes a model's stream through, and gives its reply to `take` before the part that finishes it. */
export function watchReply(take: (reply: Reply) => Promise<void> | void): TransformStream<StreamPart, StreamPart> {
  const content: Content[] = [];
  const texts = new Map<string, Extract<Content, { type: "text" | "reasoning" }>>();

  function add(part: StreamPart): void {
    if (part.type === "tool-call" || part.type === "tool-result" || SENT_BACK.has(part.type))
      content.push(part as Content);
    const type = part.type.startsWith("text-") ? "text" : part.type.startsWith("reasoning-") ? "reasoning" : undefined;
    if (!type || !("id" in part)) return;
    const key = `${type} ${part.id}`;
    if (part.type === `${type}-start`) {
      const started = { type, text: "" } as const;
      texts.set(key, started);
      content.push(started);
    }
    const text = texts.get(key);
    if (text && "delta" in part) text.text += part.delta;
    if (text && "providerMetadata" in part && part.providerMetadata) text.providerMetadata = part.providerMetadata;
  }

  return new TransformStream({
    async transform(part, controller) {
      if (part.type !== "finish") add(part);
      else if (part.finishReason.unified !== "error") await take(replyOf({ ...part, content }));
      controller.enqueue(part);
    },
  });
}

export const askWhole = async (model: Model, params: Params): Promise<Reply> => replyOf(await model.doGenerate(params));

/** Providers spell their tools differently when they stream, so only a streamed request extends a streamed one. */
export async function askStreamed(model: Model, params: Params): Promise<Reply> {
  const replies: Reply[] = [];
  const { stream } = await model.doStream(params);
  await stream.pipeThrough(watchReply((reply) => void replies.push(reply))).pipeTo(
    new WritableStream({
      write(part) {
        if (part.type === "error") throw part.error;
      },
    }),
  );
  return replies[0] ?? brokenOff();
}
