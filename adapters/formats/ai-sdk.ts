import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part } from "../../core/transcript/message.js";
import {
  appendText,
  blocksOf,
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
import { decoder, expected, fieldsAt, refuse, stringAt } from "./reading.js";

/** The AI SDK's `ModelMessage`, and the prompt that its language-model middleware sees. */
export const aiSdk: Format = {
  name: "ai-sdk",
  decode: decoder(readMessage),
  identity: (data) => (isFields(data) ? identity(data) : data),
  create(role, text, mediaOf) {
    const media = isFields(mediaOf) ? blocksOf(mediaOf.content).filter(isMedia).map(unmarked) : [];
    // A middleware's prompt has no string content.
    return { role, content: [textBlock(text), ...media] };
  },
  rewrite: (data, edit) => (isFields(data) ? rewrite(edit.dropCacheMarkers ? unmarked(data) : data, edit) : data),
};

const isMedia = (part: Fields): boolean => /^(?:image|file|media|reasoning-file)(?:-|$)/.test(String(part.type));

/** One value from a part's options, under whichever provider's name it is. */
const providerOption = ({ providerOptions }: Fields, key: string): unknown =>
  blocksOf(isFields(providerOptions) && Object.values(providerOptions)).find((options) => options[key])?.[key];

function readMessage(message: Fields): Message {
  const { role, content } = message;
  if ("tool_call_id" in message || Array.isArray(message.tool_calls)) {
    refuse("", 'this is an OpenAI chat message; pass { format: "openai" }');
  }
  if (content === undefined && Array.isArray(message.parts)) {
    refuse("", "this is a UIMessage; pass it through convertToModelMessages first");
  }
  if (role !== "system" && role !== "user" && role !== "assistant" && role !== "tool") {
    return expected(".role", "system, user, assistant or tool", role);
  }
  const blocks = blocksOf(content);
  return {
    role,
    parts: readContent(".content", content, (part, path) =>
      isServerSide(part, role) ? opaque(part) : readPart(part, path),
    ),
    ...links(
      blocks.map((part) =>
        part.type === "tool-approval-request" ? part.approvalId : part.providerExecuted && part.toolCallId,
      ),
      blocks.flatMap((part) => referredTo(part, role)),
    ),
  };
}

/** Calls that the provider runs, and their results, follow its own schemas and are never edited. */
const isServerSide = (part: Fields, role: unknown): boolean =>
  part.type === "tool-call" ? part.providerExecuted === true : part.type === "tool-result" && role === "assistant";

function referredTo(part: Fields, role: string): unknown {
  if (part.type === "tool-approval-response") return part.approvalId;
  if (part.type === "tool-approval-request") return part.toolCallId;
  if (part.type === "tool-result") return role === "assistant" && part.toolCallId;
  const caller = providerOption(part, "caller");
  return isFields(caller) && caller.toolId;
}

function readPart(part: Fields, path: string): Part | Part[] {
  switch (part.type) {
    case "text":
      return { type: "text", text: stringAt(`${path}.text`, part.text) };
    case "reasoning": {
      const bound = Boolean(providerOption(part, "signature") ?? providerOption(part, "redactedData"));
      return { type: "reasoning", text: stringAt(`${path}.text`, part.text), bound };
    }
    case "tool-call":
      return {
        type: "call",
        id: stringAt(`${path}.toolCallId`, part.toolCallId),
        name: stringAt(`${path}.toolName`, part.toolName),
        input: inputText(part.input),
      };
    case "tool-result": {
      const output = fieldsAt(`${path}.output`, part.output);
      const content = readContent(`${path}.output.value`, outputContent(output), readPart);
      return resultParts(stringAt(`${path}.toolCallId`, part.toolCallId), content, isFailure(output));
    }
    default: {
      if (!isMedia(part)) return opaque(part);
      const kind = /^(?:image|audio)/.exec(String(part.mediaType ?? part.type))?.[0];
      return { type: "media", kind: kind === "image" || kind === "audio" ? kind : "file", size: inlineSize(part) };
    }
  }
}

const isFailure = ({ type }: Fields): boolean => /^(?:error|execution-denied)/.test(String(type));

/** A tool's output as the model reads it: a text, or parts. */
function outputContent({ type, value, reason }: Fields): unknown {
  if (type === "execution-denied") return reason ?? "";
  return type === "json" || type === "error-json" ? JSON.stringify(value ?? null) : value;
}

/** Provider options and custom parts come and go as a message passes through a UI. The options hold the cache markers. */
function identity(message: Fields): unknown {
  const bare = (fields: Fields) => without(fields, "providerOptions", "providerExecuted");
  const parts = blocksOf(message.content)
    .filter((part) => part.type !== "custom" && (part.type !== "text" || part.text !== ""))
    .map((part) => (isFields(part.output) ? { ...bare(part), output: plainIdentity(bare(part.output)) } : bare(part)));
  return plainIdentity({ ...bare(message), ...(Array.isArray(message.content) && { content: parts }) });
}

function unmarked(fields: Fields): Fields {
  const { providerOptions, content, output } = fields;
  const options = Object.entries(isFields(providerOptions) ? providerOptions : {}).map(([provider, values]) => [
    provider,
    isFields(values) ? withoutCacheMarkers(values) : values,
  ]);
  return {
    ...fields,
    ...(options.length > 0 && { providerOptions: Object.fromEntries(options) }),
    ...(Array.isArray(content) && { content: blocksOf(content).map(unmarked) }),
    ...(isFields(output) && { output: unmarked(output) }),
  };
}

function rewrite(message: Fields, edit: Edit): Fields {
  const { role } = message;
  // OpenAI refuses a call whose reasoning item is gone.
  const isDropped = (part: Fields) => part.type === "reasoning" && !providerOption(part, "itemId");
  const kept = edit.dropReasoning ? withoutReasoning(message.content, isDropped) : message.content;
  const lastResult = blocksOf(kept).findLast((part) => part.type === "tool-result");
  const content = mapContent(kept, edit.text, (part) => {
    if (isServerSide(part, role)) return part;
    if (part.type === "tool-call") return { ...part, input: mapInput(part.input, edit.input) };
    if (part.type !== "tool-result" || !isFields(part.output)) return withoutMedia(part, edit);
    return { ...part, output: rewriteOutput(part.output, edit, part === lastResult ? edit.append : undefined) };
  });
  return { ...message, content: role === "tool" ? content : appendText(content, edit.append) };
}

const withoutMedia = (part: Fields, { media }: Edit): Fields =>
  media !== undefined && isMedia(part) ? textBlock(media) : part;

function rewriteOutput(output: Fields, edit: Edit, append: string | undefined): Fields {
  const content = outputContent(output);
  const value = appendText(
    mapContent(content, edit.result, (part) => withoutMedia(part, edit)),
    append,
  );
  if (value === content) return output;
  if (output.type === "execution-denied") return { ...output, reason: value };
  // JSON that was shortened or added to is only text.
  return { ...output, type: String(output.type).replace("json", "text"), value };
}
