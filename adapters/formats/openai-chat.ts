import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part, PartOf, Role } from "../../core/transcript/message.js";
import {
  appendText,
  blocksOf,
  createMessage,
  inlineSize,
  inputText,
  mapContent,
  mapInput,
  opaque,
  plainIdentity,
  readContent,
  resultParts,
  textBlock,
  withoutCacheMarkers,
} from "./content.js";
import { decoder, eachAt, expected, fieldsAt, refuse, stringAt } from "./reading.js";

const ROLES = new Map<unknown, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);
const MEDIA = new Map<unknown, PartOf<"media">["kind"]>([
  ["image_url", "image"],
  ["input_audio", "audio"],
  ["file", "file"],
]);
const ANTHROPIC_BLOCKS = new Set<unknown>(["tool_use", "tool_result", "redacted_thinking"]);
/** Where compatible servers and gateways put reasoning. */
const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_details", "thinking_blocks"];

export const openAiChat: Format = {
  name: "openai",
  decode: decoder(readMessage),
  identity: plainIdentity,
  create: (role, text, mediaOf) => createMessage(role, text, mediaOf, (block) => MEDIA.has(block.type)),
  rewrite: (data, edit) => (isFields(data) ? rewrite(data, edit) : data),
};

function readMessage(message: Fields): Message {
  const role = ROLES.get(message.role) ?? expected(".role", "system, developer, user, assistant or tool", message.role);
  const content = readContent(".content", message.content, readBlock);
  if (role === "tool") {
    const id =
      message.role === "function" ? stringAt(".name", message.name) : stringAt(".tool_call_id", message.tool_call_id);
    return { role, parts: resultParts(id, content) };
  }
  const calls = eachAt(".tool_calls", message.tool_calls, readCall);
  if (isFields(message.function_call))
    calls.push(readCall({ id: message.function_call.name, function: message.function_call }, ""));
  return { role, parts: [...readReasoning(message), ...content, ...calls] };
}

function readBlock(block: Fields, path: string): Part {
  if (block.type === "text") return { type: "text", text: stringAt(`${path}.text`, block.text) };
  if (ANTHROPIC_BLOCKS.has(block.type) || (block.type === "thinking" && "signature" in block)) {
    return refuse(path, `a "${block.type}" block belongs to Anthropic messages; pass { format: "anthropic" }`);
  }
  const kind = block.type === "image" ? "image" : MEDIA.get(block.type);
  return kind ? { type: "media", kind, size: inlineSize(block) } : opaque(block);
}

function readCall(call: Fields, path: string): Part {
  const key = isFields(call.custom) ? "custom" : "function";
  const tool = fieldsAt(`${path}.${key}`, call[key]);
  const input = tool.arguments ?? tool.input ?? "";
  return {
    type: "call",
    id: stringAt(`${path}.id`, call.id),
    name: stringAt(`${path}.${key}.name`, tool.name),
    input: inputText(input),
  };
}

function readReasoning(message: Fields): Part[] {
  const text = REASONING_FIELDS.map((key) => message[key]).find((value) => typeof value === "string" && value !== "");
  const bound = [...blocksOf(message.thinking_blocks), ...blocksOf(message.reasoning_details)].some(
    (block) => block.signature,
  );
  return text !== undefined || bound ? [{ type: "reasoning", text: String(text ?? ""), bound }] : [];
}

function rewrite(original: Fields, edit: Edit): Fields {
  const message = { ...(edit.dropCacheMarkers ? withoutCacheMarkers(original) : original) };
  const change = ROLES.get(message.role) === "tool" ? edit.result : edit.text;
  const isDropped = (block: Fields) => edit.media !== undefined && (MEDIA.has(block.type) || block.type === "image");
  const content = mapContent(message.content, change, (block) =>
    isDropped(block) ? textBlock(edit.media ?? "") : block,
  );
  if (content !== undefined || edit.append) message.content = appendText(content, edit.append);
  const { input } = edit;
  if (input && Array.isArray(message.tool_calls))
    message.tool_calls = blocksOf(message.tool_calls).map((call) => rewriteCall(call, input));
  if (edit.dropReasoning) for (const key of REASONING_FIELDS) delete message[key];
  return message;
}

function rewriteCall(call: Fields, change: (input: string) => string): Fields {
  const [key, field] = isFields(call.custom) ? ["custom", "input"] : ["function", "arguments"];
  const tool = fieldsAt("", call[key]);
  const input = tool[field];
  if (input === undefined || input === null) return call;
  return { ...call, [key]: { ...tool, [field]: mapInput(input, change) } };
}
