import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const system = (content) => ({ role: "system", content });
export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
export const calling = (...calls) => ({
  role: "assistant",
  content: null,
  tool_calls: calls.map(([id, name, args]) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  })),
});

const WORDS =
  "tide harbour ledger crane pilot berth cargo manifest anchor signal ferry buoy chart quay mooring draft".split(" ");

/** About `count` words of filler, the same for the same seed. */
export function filler(count, seed = 1) {
  let state = seed * 7919 + 13;
  return Array.from({ length: count }, (_, index) => {
    state = (state * 48271) % 2147483647;
    return `${WORDS[state % WORDS.length]}${index % 11 === 10 ? "." : ""}`;
  }).join(" ");
}

/** `turns` exchanges of plain chat, about `words` words a message. */
export const chat = (turns, words = 40, from = 0) =>
  Array.from({ length: turns }, (_, index) => [
    user(`Question ${from + index}: ${filler(words, from + index)}`),
    assistant(`Answer ${from + index}: ${filler(words, from + index + 500)}`),
  ]).flat();

/** `steps` calls with their results, about `words` words a result. */
export const toolLoop = (steps, words = 100, from = 0) =>
  Array.from({ length: steps }, (_, index) => [
    calling([`call_${from + index}`, "read_file", { path: `logs/berth-${from + index}.txt` }]),
    result(`call_${from + index}`, filler(words, from + index)),
  ]).flat();

const blockText = (block) =>
  block.text ?? block.thinking ?? (block.input ? JSON.stringify(block.input) : contentText(block.content));
const contentText = (content) => (typeof content === "string" ? content : (content ?? []).map(blockText).join("\n"));

/** The text of an OpenAI or Anthropic message, read without the product's own formats. */
export const wireText = (message) =>
  [contentText(message.content), ...(message.tool_calls ?? []).map((call) => call.function.arguments)].join("\n");

const counted = new Map();
export function realTokens(text) {
  if (!counted.has(text)) counted.set(text, countTokens(text, { disallowedSpecial: new Set() }));
  return counted.get(text);
}

/** What a provider would count, at 800 tokens an image. */
export const promptTokens = (messages) =>
  messages.reduce(
    (sum, message) =>
      sum + 4 + realTokens(wireText(message)) + 800 * (JSON.stringify(message).match(/"type":"image/g)?.length ?? 0),
    0,
  );
