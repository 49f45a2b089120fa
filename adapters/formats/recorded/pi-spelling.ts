import { type Fields, parseJson } from "../../../core/transcript/json.js";
import { blocksOf, textBlock } from "../content.js";

// OpenClaw sometimes keeps a provider's own spelling of calls and results. As pi spells them, they can be searched.

const CALLS = new Set<unknown>(["tool_call", "toolUse", "tool_use", "tool-use", "functionCall", "function_call"]);
const RESULTS = new Set<unknown>(["tool", "toolResult", "tool_result", "function_call_output"]);

const callIdOf = (fields: Fields): unknown =>
  fields.toolCallId ?? fields.tool_call_id ?? fields.toolUseId ?? fields.tool_use_id ?? fields.call_id;

/** The message as pi spells it: itself if it is so spelt already, and several if it holds several results. */
export function inPiSpelling(message: Fields): Fields[] {
  const blocks = blocksOf(message.content);
  const results = blocks.filter((block) => RESULTS.has(block.type));
  if (results.length > 0) {
    const rest = blocks.filter((block) => !RESULTS.has(block.type));
    const others = rest.length > 0 ? inPiSpelling({ ...message, content: rest }) : [];
    return [...results.map((block) => resultOf(block, message)), ...others];
  }
  if (RESULTS.has(message.role)) {
    return [message.role === "toolResult" && typeof message.toolCallId === "string" ? message : resultOf(message, {})];
  }
  if (!blocks.some((block) => CALLS.has(block.type))) return [message];
  return [{ ...message, content: blocks.map((block) => (CALLS.has(block.type) ? callOf(block) : block)) }];
}

function callOf(block: Fields): Fields {
  const input = block.arguments ?? block.input ?? {};
  return {
    type: "toolCall",
    id: callIdOf(block) ?? block.id ?? "",
    name: block.name ?? block.toolName ?? "",
    arguments: typeof input === "string" ? (parseJson(input) ?? input) : input,
  };
}

function resultOf(result: Fields, outer: Fields): Fields {
  const output = result.content ?? result.output ?? result.text ?? "";
  return {
    role: "toolResult",
    toolCallId: callIdOf(result) ?? callIdOf(outer) ?? "",
    toolName: result.toolName ?? result.name ?? outer.toolName ?? "",
    content: Array.isArray(output) ? output : [textBlock(typeof output === "string" ? output : JSON.stringify(output))],
    isError: (result.isError ?? result.is_error ?? outer.isError) === true,
  };
}
