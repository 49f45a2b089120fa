import { AIMessage, HumanMessage, ToolMessage, trimMessages } from "@langchain/core/messages";
import { pruneMessages } from "ai";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { sum } from "./measure.mjs";
import { textOf } from "./sample.mjs";

const FRAMING_TOKENS = 4;
const counts = new Map();

/** A message's size in o200k_base, which is how every contestant is measured and what the peers are told. */
export function tokensOf(message) {
  const text = textOf(message);
  if (!counts.has(text)) counts.set(text, FRAMING_TOKENS + countTokens(text, { disallowedSpecial: new Set() }));
  return counts.get(text);
}

export const sizeOf = (messages) => sum(messages.map(tokensOf));

/** LangChain's `trimMessages`: the newest messages that fit. It may start on a reply, or a long tool loop leaves it nothing. */
export async function trim(messages, maxTokens) {
  const sizes = messages.map(tokensOf);
  const converted = messages.map(({ role, content, tool_call_id }, index) => {
    const Kind = { user: HumanMessage, assistant: AIMessage, tool: ToolMessage }[role];
    return new Kind({ id: String(index), content: content ?? "", tool_call_id });
  });
  const tokenCounter = (some) => some.reduce((total, { id }) => total + sizes[id], 0);
  const kept = await trimMessages(converted, { maxTokens, tokenCounter, strategy: "last", startOn: ["human", "ai"] });
  return kept.map(({ id }) => messages[id]);
}

/**
 * The AI SDK's `pruneMessages`, which has no budget of its own. It is told to keep the tool use of as many of the newest
 * messages as will fit, and if prose alone is too much, the oldest messages go as well.
 */
export function prune(messages, maxTokens) {
  if (sizeOf(messages) <= maxTokens) return messages;
  const converted = messages.map(toModelMessage);
  const keeping = (count) =>
    pruneMessages({ messages: converted, toolCalls: `before-last-${count}-messages` }).map(fromModelMessage);
  let [fits, tooMany] = [2, messages.length];
  while (tooMany - fits > 1) {
    const count = (fits + tooMany) >> 1;
    if (sizeOf(keeping(count)) <= maxTokens) fits = count;
    else tooMany = count;
  }
  const pruned = keeping(fits);
  let [start, size] = [0, sizeOf(pruned)];
  while (size > maxTokens || pruned[start]?.role === "tool") size -= tokensOf(pruned[start++]);
  return pruned.slice(start);
}

function toModelMessage({ role, content, tool_calls = [], tool_call_id }) {
  if (role === "tool") {
    const output = { type: "text", value: content };
    return { role, content: [{ type: "tool-result", toolCallId: tool_call_id, toolName: "tool", output }] };
  }
  const calls = tool_calls.map(({ id, function: { name, arguments: input } }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input,
  }));
  return { role, content: [...(content ? [{ type: "text", text: content }] : []), ...calls] };
}

function fromModelMessage({ role, content: parts }) {
  if (role === "tool") return { role, tool_call_id: parts[0].toolCallId, content: parts[0].output.value };
  const tool_calls = parts
    .filter(({ type }) => type === "tool-call")
    .map(({ toolCallId: id, toolName: name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: input },
    }));
  return { role, content: parts[0].text ?? null, ...(tool_calls.length > 0 && { tool_calls }) };
}
