import { createHash } from "node:crypto";
import { wireText } from "./messages.js";

/** The signature that a model gives its thinking after being sent `prefix`. */
export const signatureAfter = (prefix) =>
  createHash("sha256")
    .update(JSON.stringify(prefix, (key, value) => (key === "cache_control" ? undefined : value)))
    .digest("base64");

const blocks = (message) => (Array.isArray(message.content) ? message.content : []);
const callsOf = (message) => [
  ...(message.tool_calls ?? []),
  ...blocks(message).filter((block) => block.type === "tool_use"),
];
const answersOf = (message) =>
  message.role === "tool" ? [message.tool_call_id] : blocks(message).flatMap((block) => block.tool_use_id ?? []);

/** Why a strict provider would reject these OpenAI or Anthropic messages; empty if it would not. */
export function violations(messages, { allowPending = false } = {}) {
  const found = [];
  let open = [];
  for (const [index, message] of messages.entries()) {
    const report = (what) => found.push(`${index}: ${what}`);
    const previous = messages[index - 1]?.role ?? "system";
    for (const id of answersOf(message)) {
      if (!open.includes(id)) report(`result ${id} has no call`);
      open = open.filter((other) => other !== id);
    }
    if (message.role !== "tool" && open.length > 0) report(`calls ${open} have no result`);
    if (message.role !== "tool") open = callsOf(message).map((call) => call.id);
    if (previous === "system" && !["system", "user"].includes(message.role)) report("the first turn is not the user's");
    if (previous === message.role && ["user", "assistant"].includes(previous)) report("roles do not alternate");
    if (!wireText(message).isWellFormed()) report("a character is split");
    if (message.content?.length === 0 && message.role !== "tool") report("empty content");
    if (blocks(message).some((block) => block.type === "text" && block.text.trim() === "")) report("blank text");
    for (const call of message.tool_calls ?? []) JSON.parse(call.function.arguments);
    for (const block of blocks(message).filter(({ type }) => type === "thinking")) {
      if (block.signature !== signatureAfter(messages.slice(0, index))) report("stale thinking");
    }
  }
  return open.length > 0 && !allowPending ? [...found, `calls ${open} have no result`] : found;
}
