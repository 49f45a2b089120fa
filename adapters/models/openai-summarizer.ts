import type { Summarizer } from "../../core/ports/models.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import { checked, setting } from "../config/setting.js";
import { blocksOf } from "../formats/content.js";
import { TidemarkError } from "../tidemark-error.js";
import { type EndpointOptions, openAiEndpoint } from "./openai-endpoint.js";

export interface OpenAiSummarizerOptions extends EndpointOptions {
  /** More fields for each request, such as `temperature` or `max_tokens`. */
  readonly body?: Readonly<Record<string, unknown>> | undefined;
}

const schema = { body: setting(checked<Fields>("an object", isFields), {}, "") };

/** A summarizer for any server that speaks OpenAI's Chat Completions. */
export function openAiSummarizer(options: OpenAiSummarizerOptions): Summarizer {
  const { post, settings } = openAiEndpoint("chat/completions", options, schema);
  return async (prompt, signal) => {
    const answer = await post(
      { ...settings.body, messages: [{ role: "user", content: prompt }], stream: false },
      signal,
    );
    const { choices, usage } = answer;
    const [{ message, finish_reason: finish } = {}] = blocksOf(choices);
    if (!isFields(message)) throw new TidemarkError("MODEL_FAILED", "The server's answer holds no choices[0].message.");
    // Some servers say "stop" whatever the message holds.
    const outcome = message.refusal ? "refusal" : blocksOf(message.tool_calls).length > 0 ? "tool_calls" : finish;
    return { text: contentText(message.content), usage, finish: typeof outcome === "string" ? outcome : undefined };
  };
}

const contentText = (content: unknown): string =>
  typeof content === "string"
    ? content
    : blocksOf(content)
        .map((block) => (block.type === "text" ? block.text : ""))
        .join("");
