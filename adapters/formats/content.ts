import type { Edit } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part } from "../../core/transcript/message.js";
import { eachAt, expected } from "./reading.js";

// Most formats spell content the same way: a string, or an array of typed blocks.

const CACHE_MARKERS = new Set([
  "cache_control",
  "cacheControl",
  "prompt_cache_breakpoint",
  "promptCacheBreakpoint",
  "cachePoint",
]);

/** What clients and servers add to a reply, and hosts may or may not send back. */
const DERIVED = new Set(["parsed", "parsed_arguments", "parsed_output", "annotations"]);

export const textBlock = (text: string): Fields => ({ type: "text", text });

export const opaque = (block: Fields): Part => ({ type: "opaque", text: JSON.stringify(block) });

export const blocksOf = (content: unknown): Fields[] => (Array.isArray(content) ? content.filter(isFields) : []);

export function readContent(
  path: string,
  content: unknown,
  readBlock: (block: Fields, path: string) => Part | Part[],
): Part[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  const isBlocks = content === undefined || content === null || Array.isArray(content);
  return isBlocks ? eachAt(path, content, readBlock) : expected(path, "a string or an array of blocks", content);
}

/** A tool's output as one result part, followed by whatever in it is not text. */
export const resultParts = (id: string, content: readonly Part[], isError = false): Part[] => [
  { type: "result", id, isError, text: content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n") },
  ...content.filter((part) => part.type !== "text"),
];

/** Applies `change` to string content or to the text blocks, and `other` to the remaining blocks. */
export function mapContent(
  content: unknown,
  change: ((text: string) => string) | undefined,
  other: (block: Fields) => Fields | Fields[],
): unknown {
  if (typeof content === "string") return change?.(content) ?? content;
  if (!Array.isArray(content)) return content;
  const isText = (block: Fields) => block.type === "text" && typeof block.text === "string";
  return mapTexts(blocksOf(content), isText, change).flatMap((block) => (isText(block) ? block : other(block)));
}

/** Changes text blocks as the one text that they add up to, since many small ones can be too large together. */
export function mapTexts(
  blocks: Fields[],
  isText: (block: Fields) => boolean,
  change: ((text: string) => string) | undefined,
): Fields[] {
  const texts = blocks.filter(isText);
  const joined = texts.map((block) => block.text).join("\n");
  const text = change?.(joined) ?? joined;
  if (text === joined || texts.length === 0) return blocks;
  const first = blocks.findIndex(isText);
  return blocks.with(first, { ...blocks[first], text }).filter((block, index) => index === first || !isText(block));
}

export function appendText(content: unknown, text: string | undefined): unknown {
  if (text === undefined) return content;
  if (Array.isArray(content)) return [...content, textBlock(text)];
  return content ? `${content}\n\n${text}` : text;
}

/** A copy of a message without cache markers on it or on its blocks. Tool arguments are not looked into. */
export const withoutCacheMarkers = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields)
      .filter(([key]) => !CACHE_MARKERS.has(key))
      .map(([key, value]) => [
        key,
        key === "content" && Array.isArray(value) ? blocksOf(value).map(withoutCacheMarkers) : value,
      ]),
  );

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);

/** A message without cache markers or empty fields, and with a lone text block spelt as a string, as hosts vary these. */
export function plainIdentity(data: unknown): unknown {
  if (!isFields(data)) return data;
  const kept = Object.entries(data)
    .filter(([key]) => !CACHE_MARKERS.has(key) && !DERIVED.has(key))
    .map(([key, value]) => [key, fieldIdentity(key, value)] as const);
  return Object.fromEntries(kept.filter(([, value]) => !isEmpty(value)));
}

function fieldIdentity(key: string, value: unknown): unknown {
  if (key === "content") return contentIdentity(value);
  if (key === "function") return plainIdentity(value);
  if (key === "caller") return isFields(value) && value.type === "direct" ? undefined : value;
  return key === "tool_calls" ? blocksOf(value).map((call) => plainIdentity(without(call, "index"))) : value;
}

function contentIdentity(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  const blocks = content.map(plainIdentity);
  const [only] = blocks;
  const isLoneText =
    blocks.length === 1 &&
    isFields(only) &&
    only.type === "text" &&
    Object.keys(only).every((key) => key === "type" || key === "text");
  return isLoneText ? only.text : blocks;
}

/** A message of `text` and those blocks of `source` that `isMedia`. */
export function createMessage(
  role: string,
  text: string,
  source: unknown,
  isMedia: (block: Fields) => boolean,
): Fields {
  const media = isFields(source) ? blocksOf(source.content).filter(isMedia).map(withoutCacheMarkers) : [];
  return { role, content: media.length > 0 ? [textBlock(text), ...media] : text };
}

/** The length of the longest string or buffer within a block: for media, that of its inline data. */
export function inlineSize(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
  return isFields(value) ? Object.values(value).reduce((most: number, item) => Math.max(most, inlineSize(item)), 0) : 0;
}

/** A call's arguments as text, whether the format keeps them parsed or not. */
export const inputText = (input: unknown): string => (typeof input === "string" ? input : JSON.stringify(input ?? {}));

/** Applies `change` to a call's arguments, and spells them as they were spelt. */
export function mapInput(input: unknown, change: Edit["input"]): unknown {
  const text = inputText(input);
  const changed = change?.(text) ?? text;
  if (changed === text) return input;
  return typeof input === "string" ? changed : JSON.parse(changed);
}

/** Content without the blocks that `isDropped`. A reply that held nothing but reasoning must not end up empty. */
export function withoutReasoning(content: unknown, isDropped: (block: Fields) => boolean): unknown {
  if (!Array.isArray(content)) return content;
  const kept = blocksOf(content).filter((block) => !isDropped(block));
  // The AI SDK's custom parts need not reach the provider.
  const isEmptied = kept.length < content.length && kept.every((block) => block.type === "custom");
  return isEmptied ? [...kept, textBlock("[reasoning left out]")] : kept;
}

export const without = (fields: Fields, ...keys: readonly string[]): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !keys.includes(key)));

/** The `gives` and `needs` of a message, from values of which only the strings are ids. */
export function links(gives: readonly unknown[], needs: readonly unknown[]): Pick<Message, "gives" | "needs"> {
  const [given, needed] = [gives.filter(isString), needs.filter(isString)];
  return { ...(given.length > 0 && { gives: given }), ...(needed.length > 0 && { needs: needed }) };
}

const isString = (value: unknown): value is string => typeof value === "string";
