import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields, type Json, mapStrings } from "../../core/transcript/json.js";
import type { Message, Part, PartOf, Role } from "../../core/transcript/message.js";
import {
  blocksOf,
  inlineSize,
  inputText,
  links,
  mapInput,
  mapTexts,
  opaque,
  plainIdentity,
  readContent,
  resultParts,
  without,
  withoutCacheMarkers,
} from "./content.js";
import { decoder, expected, refuse, stringAt } from "./reading.js";

// The Responses API and the Agents SDK both keep a flat list of items, in which one reply is several items.
// They differ in spelling only: call_id or callId, function_call_output or function_call_result.

const ROLES = new Map<unknown, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
]);
const TEXTS = new Set<unknown>(["input_text", "output_text", "text"]);
const MEDIA = new Map<unknown, PartOf<"media">["kind"]>([
  ["input_image", "image"],
  ["image", "image"],
  ["computer_screenshot", "image"],
  ["input_file", "file"],
  ["file", "file"],
  ["input_audio", "audio"],
  ["audio", "audio"],
]);
/** Where each kind of call keeps its arguments. */
const INPUT_KEYS = ["arguments", "input", "action", "actions", "operation", "code"];
/** What servers and clients add to an item or a text, and hosts may or may not send back. */
const INCIDENTAL = ["id", "status", "phase", "providerData"];

/** A format for such items. `spell` makes its message of a role and content. */
export const itemFormat = (name: string, spell: (role: string, content: string | Fields[]) => Fields): Format => ({
  name,
  decode: decoder(readItem),
  identity: (data) => (isFields(data) ? identity(data) : data),
  create(role, text, mediaOf) {
    const media = isFields(mediaOf) ? blocksOf(mediaOf.content).filter((block) => MEDIA.has(block.type)) : [];
    return spell(role, media.length > 0 ? [inputBlock(text), ...media.map(withoutCacheMarkers)] : text);
  },
  rewrite: (data, edit) =>
    isFields(data) ? rewrite(edit.dropCacheMarkers ? withoutCacheMarkers(data) : data, edit) : data,
});

const inputBlock = (text: string): Fields => ({ type: "input_text", text });

function kindOf(item: Fields): "message" | "reasoning" | "call" | "result" | "other" {
  const { type } = item;
  if (type === "message" || "role" in item) return "message";
  if (type === "reasoning") return type;
  // Tools that run on the server are called and answered within one reply.
  if (typeof callIdOf(item) !== "string" || item.execution === "server" || /^program/.test(String(type)))
    return "other";
  return /_(?:output|result)$/.test(String(type)) ? "result" : "call";
}

// A local shell's output names its call in `id`.
const callIdOf = (item: Fields): unknown =>
  item.call_id ?? item.callId ?? (item.type === "local_shell_call_output" ? item.id : undefined);

const inputKeyOf = (item: Fields): string => INPUT_KEYS.find((key) => item[key] !== undefined) ?? "arguments";

function readItem(item: Fields): Message {
  const id = String(callIdOf(item));
  const caller = isFields(item.caller) ? [item.caller.caller_id, item.caller.callerId] : [];
  switch (kindOf(item)) {
    case "message":
      return readMessage(item);
    case "reasoning": {
      const texts = [item.summary, item.content, item.rawContent].flatMap(blocksOf).map((block) => block.text);
      return {
        role: "assistant",
        fragment: true,
        parts: [{ type: "reasoning", text: texts.join("\n"), bound: false }],
      };
    }
    case "call": {
      const name = typeof item.name === "string" ? item.name : stringAt(".type", item.type).replace(/_call$/, "");
      const parts: Part[] = [{ type: "call", id, name, input: inputText(item[inputKeyOf(item)]) }];
      return { role: "assistant", fragment: true, parts, ...links([], caller) };
    }
    case "result":
      return { role: "tool", parts: resultParts(id, readOutput(item), item.status === "failed") };
    case "other":
      return readOther(item, caller);
  }
}

function readMessage(item: Fields): Message {
  if (item.role === "tool" || Array.isArray(item.tool_calls)) {
    refuse("", 'this is a Chat Completions message; pass { format: "openai" }');
  }
  const role = ROLES.get(item.role) ?? expected(".role", "system, developer, user or assistant", item.role);
  return {
    role,
    parts: readContent(".content", item.content, readBlock),
    ...(role === "assistant" && { fragment: true }),
  };
}

function readOutput({ output, tools }: Fields): Part[] {
  if (tools !== undefined) return [opaque({ tools })];
  return readContent(".output", isFields(output) ? [output] : output, readBlock);
}

function readBlock(block: Fields, path: string): Part {
  if (TEXTS.has(block.type)) return { type: "text", text: stringAt(`${path}.text`, block.text) };
  if (block.type === "refusal") return { type: "text", text: stringAt(`${path}.refusal`, block.refusal) };
  if (isShellOutput(block)) return { type: "text", text: [block.stdout, block.stderr].filter(Boolean).join("\n") };
  const kind = MEDIA.get(block.type);
  return kind ? { type: "media", kind, size: inlineSize(block) } : opaque(block);
}

const isShellOutput = (block: Fields): boolean => typeof block.stdout === "string";

/** Server tools, approvals, references to stored items and the server's own compactions. */
function readOther(item: Fields, caller: readonly unknown[]): Message {
  const type = item.type === undefined && "id" in item ? "item_reference" : stringAt(".type", item.type);
  const details = isFields(item.providerData) ? item.providerData : item;
  const needs = [...caller, details.approval_request_id, type.endsWith("_output") && callIdOf(item)];
  const ids = links([item.id, details.id, !type.endsWith("_output") && callIdOf(item)], needs);
  if (type === "image_generation_call") {
    return { role: "assistant", fragment: true, parts: [{ type: "media", kind: "image", size: inlineSize(item) }] };
  }
  return { role: "assistant", fragment: true, parts: [opaque(item)], ...ids };
}

function identity(item: Fields): unknown {
  const kind = kindOf(item);
  if (kind === "other") return plainIdentity(item);
  if (kind === "reasoning") return plainIdentity(without(item, "status", "providerData", "encrypted_content"));
  const bare = without(item, ...INCIDENTAL);
  if (kind !== "message") return plainIdentity({ ...bare, callId: callIdOf(item) });
  const blocks = blocksOf(item.content).map((block) =>
    TEXTS.has(block.type) ? { type: "text", text: block.text } : block,
  );
  return plainIdentity({ ...without(bare, "type"), ...(blocks.length > 0 && { content: blocks }) });
}

function rewrite(item: Fields, edit: Edit): Fields {
  switch (kindOf(item)) {
    case "message":
      return { ...item, content: rewriteContent(item.content, edit.text, edit) };
    case "result":
      return item.output === undefined ? item : { ...item, output: rewriteContent(item.output, edit.result, edit) };
    case "call": {
      // The arguments of built-in tools follow a schema of the provider's, which a shortened copy might not.
      const key = inputKeyOf(item);
      return typeof item[key] === "string" ? { ...item, [key]: mapInput(item[key], edit.input) } : item;
    }
    default:
      // A call is refused without its reasoning item, so that one stays whole.
      return item;
  }
}

function rewriteContent(content: unknown, change: Edit["text"] = (text) => text, { media, append }: Edit): unknown {
  const extended = (text: string) => [text, append].filter(Boolean).join("\n\n");
  if (typeof content === "string") return extended(change(content));
  if (isFields(content)) {
    if (content.type === "text") return { ...content, text: extended(change(String(content.text))) };
    // A computer call must be answered with a screenshot.
    const isReplaced = media !== undefined && content.type !== "computer_screenshot";
    return isReplaced ? { type: "text", text: extended(media) } : content;
  }
  if (!Array.isArray(content)) return content;
  const blocks = mapTexts(blocksOf(content), (block) => TEXTS.has(block.type), change).map((block): Fields => {
    if (isShellOutput(block)) return mapStrings(block as Json, (text) => change(text)) as Fields;
    return media !== undefined && MEDIA.has(block.type) ? inputBlock(media) : block;
  });
  if (append === undefined) return blocks;
  const last = blocks.at(-1);
  return last && isShellOutput(last)
    ? blocks.with(-1, { ...last, stdout: extended(String(last.stdout)) })
    : [...blocks, inputBlock(append)];
}
