import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part, PartOf, Role } from "../../core/transcript/message.js";
import {
  appendText,
  blocksOf,
  createMessage,
  inlineSize,
  inputText,
  links,
  mapContent,
  mapInput,
  opaque,
  plainIdentity,
  readContent,
  resultParts,
  textBlock,
  without,
  withoutCacheMarkers,
  withoutReasoning,
} from "./content.js";
import { decoder, eachAt, expected, fieldsAt, stringAt } from "./reading.js";

const ROLES = new Map<unknown, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["human", "user"],
  ["user", "user"],
  ["ai", "assistant"],
  ["assistant", "assistant"],
  ["tool", "tool"],
]);
const MEDIA = new Map<unknown, PartOf<"media">["kind"]>([
  ["image", "image"],
  ["image_url", "image"],
  ["audio", "audio"],
  ["input_audio", "audio"],
  ["video", "file"],
  ["file", "file"],
  ["document", "file"],
]);
/** Blocks that repeat an entry of `tool_calls`, and the key of their arguments. */
const CALL_BLOCKS = new Map<unknown, string>([
  ["tool_use", "input"],
  ["tool_call", "args"],
]);
const REASONING = new Set<unknown>(["thinking", "redacted_thinking", "reasoning"]);

/** LangChain messages as its `toDict` spells them: `{ type, data }`. Content blocks are LangChain's or a provider's. */
export const langChain: Format = {
  name: "langchain",
  decode: decoder(readMessage),
  identity(message) {
    if (!isFields(message) || !isFields(message.data)) return message;
    const { role, content, tool_calls, tool_call_id } = message.data;
    const calls = blocksOf(tool_calls).map(({ id, name, args }) => ({ id, name, args }));
    return plainIdentity({ type: message.type, role, content, calls, tool_call_id });
  },
  create(role, text, mediaOf) {
    const { content } = createMessage(role, text, isFields(mediaOf) && mediaOf.data, (block) => MEDIA.has(block.type));
    return { type: role === "user" ? "human" : "ai", data: { content } };
  },
  rewrite: (message, edit) =>
    isFields(message) && isFields(message.data)
      ? { ...message, data: rewrite(message.data, message.type === "tool" ? edit.result : edit.text, edit) }
      : message,
};

function readMessage(message: Fields): Message {
  const data = fieldsAt(".data", message.data);
  const type = message.type === "generic" ? data.role : message.type;
  const role = ROLES.get(type) ?? expected(".type", "system, human, ai or tool", type);
  const content = readContent(".content", data.content, readBlock);
  if (role === "tool") {
    return { role, parts: resultParts(stringAt(".tool_call_id", data.tool_call_id), content, data.status === "error") };
  }
  const blocks = blocksOf(data.content);
  return {
    role,
    parts: [...content, ...eachAt(".tool_calls", data.tool_calls, readCall)],
    ...links(
      [
        ...blocks.map((block) => block.type === "server_tool_use" && block.id),
        ...blocksOf(data.invalid_tool_calls).map((call) => call.id),
      ],
      blocks.flatMap((block) => [block.tool_use_id, isFields(block.caller) && block.caller.tool_id]),
    ),
  };
}

const readCall = (call: Fields, path: string): Part => ({
  type: "call",
  id: stringAt(`${path}.id`, call.id ?? ""),
  name: stringAt(`${path}.name`, call.name),
  input: inputText(call.args),
});

const isSigned = (block: Fields): boolean => block.type === "redacted_thinking" || Boolean(block.signature);

function readBlock(block: Fields, path: string): Part | Part[] {
  if (block.type === "text") return { type: "text", text: stringAt(`${path}.text`, block.text) };
  if (CALL_BLOCKS.has(block.type)) return [];
  if (REASONING.has(block.type)) {
    return { type: "reasoning", text: String(block.thinking ?? block.reasoning ?? ""), bound: isSigned(block) };
  }
  const kind = MEDIA.get(block.type);
  return kind ? { type: "media", kind, size: inlineSize(block) } : opaque(block);
}

function rewrite(original: Fields, change: Edit["text"], edit: Edit): Fields {
  const data = edit.dropCacheMarkers ? withoutCacheMarkers(original) : original;
  // Unsigned reasoning may be an item of OpenAI's, which its calls cannot do without.
  const isDropped = (block: Fields) => REASONING.has(block.type) && isSigned(block);
  const kept = edit.dropReasoning ? withoutReasoning(data.content, isDropped) : data.content;
  const content = mapContent(kept, change, (block) => {
    const key = CALL_BLOCKS.get(block.type);
    if (key) return { ...block, [key]: mapInput(block[key], edit.input) };
    return edit.media !== undefined && MEDIA.has(block.type) ? textBlock(edit.media) : block;
  });
  const calls = blocksOf(data.tool_calls).map((call) => ({ ...call, args: mapInput(call.args, edit.input) }));
  const edited = { ...data, content: appendText(content, edit.append), ...(calls.length > 0 && { tool_calls: calls }) };
  return edit.input ? withoutRawCopies(edited) : edited;
}

/** Model classes keep the provider's own copy of a reply, and some would send that in place of the shortened one. */
function withoutRawCopies(data: Fields): Fields {
  const { additional_kwargs: extra, response_metadata: metadata } = data;
  return {
    ...without(data, "tool_call_chunks"),
    ...(isFields(extra) && { additional_kwargs: without(extra, "tool_calls") }),
    ...(isFields(metadata) && { response_metadata: without(metadata, "output") }),
  };
}
