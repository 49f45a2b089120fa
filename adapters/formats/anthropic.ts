import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part } from "../../core/transcript/message.js";
import {
  appendText,
  blocksOf,
  createMessage,
  inlineSize,
  links,
  mapContent,
  opaque,
  plainIdentity,
  readContent,
  resultParts,
  textBlock,
  withoutCacheMarkers,
} from "./content.js";
import { decoder, expected, refuse, stringAt } from "./reading.js";

const isMedia = (block: Fields): boolean => block.type === "image" || block.type === "document";
const isThinking = (block: Fields): boolean => block.type === "thinking" || block.type === "redacted_thinking";

export const anthropic: Format = {
  name: "anthropic",
  decode: decoder(readMessage),
  identity: plainIdentity,
  create: (role, text, mediaOf) => createMessage(role, text, mediaOf, isMedia),
  rewrite: (data, edit) => (isFields(data) ? rewrite(data, edit) : data),
};

function readMessage(message: Fields): Message {
  const { role, content } = message;
  if (role === "tool" || Array.isArray(message.tool_calls)) {
    refuse("", 'this is an OpenAI chat message; pass { format: "openai" }');
  }
  if (role !== "user" && role !== "assistant" && role !== "system") return expected(".role", "user or assistant", role);
  const parts = readContent(".content", content, readBlock);
  const blocks = blocksOf(content);
  // Server tools are called and answered inside replies; they matter here only as ids that other blocks refer to.
  const gives = blocks.map((block) => block.type !== "tool_use" && block.id);
  const needs = blocks.flatMap((block) => [
    block.type !== "tool_result" && block.tool_use_id,
    isFields(block.caller) && block.caller.tool_id,
  ]);
  return {
    role: blocks.length > 0 && blocks.every((block) => block.type === "tool_result") ? "tool" : role,
    parts,
    ...links(gives, needs),
  };
}

function readBlock(block: Fields, path: string): Part | Part[] {
  switch (block.type) {
    case "text":
      return { type: "text", text: stringAt(`${path}.text`, block.text) };
    case "thinking":
      return { type: "reasoning", text: stringAt(`${path}.thinking`, block.thinking), bound: true };
    case "redacted_thinking":
      return { type: "reasoning", text: "", bound: true };
    case "tool_use":
      return {
        type: "call",
        id: stringAt(`${path}.id`, block.id),
        name: stringAt(`${path}.name`, block.name),
        input: JSON.stringify(block.input ?? {}),
      };
    case "tool_result": {
      const content = readContent(`${path}.content`, block.content, readBlock);
      return resultParts(stringAt(`${path}.tool_use_id`, block.tool_use_id), content, block.is_error === true);
    }
    case "image":
      return { type: "media", kind: "image", size: inlineSize(block) };
    case "document":
      return isFields(block.source) && block.source.type === "text"
        ? { type: "text", text: stringAt(`${path}.source.data`, block.source.data) }
        : { type: "media", kind: "file", size: inlineSize(block) };
    default:
      return opaque(block);
  }
}

function rewrite(original: Fields, edit: Edit): Fields {
  const message = edit.dropCacheMarkers ? withoutCacheMarkers(original) : original;
  const content = mapContent(message.content, edit.text, (block) => rewriteBlock(block, edit, edit.text));
  // A reply that held nothing but thinking must not end up empty.
  const isEmptied = Array.isArray(content) && content.length === 0 && blocksOf(message.content).length > 0;
  return { ...message, content: appendText(isEmptied ? [textBlock("[reasoning left out]")] : content, edit.append) };
}

function rewriteBlock(block: Fields, edit: Edit, change: Edit["text"]): Fields | Fields[] {
  if (isThinking(block)) return edit.dropReasoning ? [] : block;
  if (block.type === "document" && isFields(block.source) && block.source.type === "text") {
    return { ...block, source: { ...block.source, data: change?.(String(block.source.data)) ?? block.source.data } };
  }
  if (isMedia(block)) return edit.media === undefined ? block : textBlock(edit.media);
  if (block.type === "tool_use" && edit.input)
    return { ...block, input: JSON.parse(edit.input(JSON.stringify(block.input ?? {}))) };
  if (block.type !== "tool_result" || block.content === undefined) return block;
  return {
    ...block,
    content: mapContent(block.content, edit.result, (inner) => rewriteBlock(inner, edit, edit.result)),
  };
}
