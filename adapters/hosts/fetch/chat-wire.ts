import { type Fields, isFields } from "../../../core/transcript/json.js";
import { blocksOf, without } from "../../formats/content.js";
import { openAiChat } from "../../formats/openai-chat.js";
import { END, type Wire } from "./wire.js";

/** Fields that a stream repeats or sends once. Other texts arrive in pieces. */
const WHOLE = new Set(["role", "id", "type", "name", "format"]);

export const chatWire: Wire = {
  path: "/chat/completions",
  format: openAiChat,
  field: "messages",

  read: ({ messages, tools, functions, response_format: output, max_completion_tokens, max_tokens }) =>
    Array.isArray(messages)
      ? { messages, tools: tools ?? functions, output, maxOutputTokens: max_completion_tokens ?? max_tokens }
      : undefined,

  reply({ choices, usage }) {
    const [choice] = blocksOf(choices);
    return { messages: choice ? [choice.message] : [], usage, finish: choice?.finish_reason };
  },

  assemble() {
    let message: Fields = { role: "assistant", content: null };
    let usage: unknown;
    let finish: unknown;
    return (event) => {
      if (event === END) {
        const calls = blocksOf(message.tool_calls).map((call) => without(call, "index"));
        const messages = [calls.length > 0 ? { ...message, tool_calls: calls } : message];
        return finish ? { messages, usage, finish } : undefined;
      }
      const choice = blocksOf(event.choices).find(({ index }) => !index);
      if (isFields(choice?.delta)) message = withDelta(message, choice.delta);
      usage = event.usage ?? usage;
      finish = choice?.finish_reason ?? finish;
      return undefined;
    };
  },
};

const withDelta = (sum: Fields, delta: Fields): Fields => ({
  ...sum,
  ...Object.fromEntries(Object.entries(delta).map(([key, piece]) => [key, joined(key, sum[key], piece)])),
});

function joined(key: string, sum: unknown, piece: unknown): unknown {
  if (typeof piece === "string" && typeof sum === "string") return WHOLE.has(key) ? piece || sum : sum + piece;
  if (isFields(piece) && isFields(sum)) return withDelta(sum, piece);
  if (!Array.isArray(piece)) return piece ?? sum ?? null;
  // A piece of a list continues the item that has its index.
  const items = blocksOf(sum);
  for (const item of blocksOf(piece)) {
    const at = item.index === undefined ? -1 : items.findIndex(({ index }) => index === item.index);
    if (at < 0) items.push(item);
    else items[at] = withDelta(items[at] ?? {}, item);
  }
  return items;
}
