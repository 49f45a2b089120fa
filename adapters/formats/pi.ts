import type { Edit, Format } from "../../core/ports/format.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message, Part } from "../../core/transcript/message.js";
import {
  appendText,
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
  withoutReasoning,
} from "./content.js";
import { decoder, refuse, stringAt } from "./reading.js";

const NOTHING = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** pi expects every reply to say where it came from and what it cost. */
const NO_MODEL = {
  api: "tidemark",
  provider: "tidemark",
  model: "tidemark",
  usage: { ...NOTHING, totalTokens: 0, cost: { ...NOTHING, total: 0 } },
  stopReason: "stop",
};

/** The messages of the pi coding agent and of OpenClaw. */
export const pi: Format = {
  name: "pi",
  decode: decoder(readMessage),
  identity: plainIdentity,
  create: (role, text, mediaOf) =>
    role === "user"
      ? { ...createMessage(role, text, mediaOf, (block) => block.type === "image"), timestamp: 0 }
      : { role, content: [textBlock(text)], ...NO_MODEL, timestamp: 0 },
  rewrite: (data, edit) => (isFields(data) ? rewrite(data, edit) : data),
};

/** Other APIs use the signature for a reasoning item that their calls cannot do without. */
const signsPrefix = ({ api }: Fields): boolean => api === undefined || /anthropic|bedrock/.test(String(api));

function readMessage(message: Fields): Message {
  const role = stringAt(".role", message.role);
  if (role === "tool" || Array.isArray(message.tool_calls)) {
    refuse("", 'this is an OpenAI chat message; pass { format: "openai" }');
  }
  const content = () => readContent(".content", message.content, (block, path) => readBlock(block, path, message));
  switch (role) {
    case "user":
    case "assistant":
      return { role, parts: content() };
    case "toolResult":
      return {
        role: "tool",
        parts: resultParts(stringAt(".toolCallId", message.toolCallId), content(), message.isError === true),
      };
    case "bashExecution":
      return readCommand(message);
    case "compactionSummary":
    case "branchSummary":
      // The opening marks the text as the harness's, so that it is not taken for the user's request.
      return {
        role: "user",
        parts: [{ type: "text", text: `[CONTEXT SUMMARY]\n${stringAt(".summary", message.summary)}` }],
      };
    default:
      // Extensions add roles of their own. No person is speaking in them.
      return { role: "system", parts: "content" in message ? content() : [opaque(message)] };
  }
}

/** A shell command that the user ran: a call and its result in one. */
function readCommand({ command, output, exitCode, excludeFromContext }: Fields): Message {
  if (excludeFromContext === true) return { role: "tool", parts: [] };
  const id = "bashExecution";
  return {
    role: "tool",
    parts: [
      { type: "call", id, name: "bash", input: inputText({ command: stringAt(".command", command) }) },
      { type: "result", id, text: stringAt(".output", output ?? ""), isError: Boolean(exitCode) },
    ],
  };
}

function readBlock(block: Fields, path: string, message: Fields): Part {
  switch (block.type) {
    case "text":
      return { type: "text", text: stringAt(`${path}.text`, block.text) };
    case "thinking":
      return {
        type: "reasoning",
        text: stringAt(`${path}.thinking`, block.thinking ?? ""),
        bound: Boolean(block.thinkingSignature) && signsPrefix(message),
      };
    case "toolCall":
      return {
        type: "call",
        id: stringAt(`${path}.id`, block.id),
        name: stringAt(`${path}.name`, block.name),
        input: inputText(block.arguments),
      };
    case "image":
      return { type: "media", kind: "image", size: inlineSize(block) };
    default:
      return opaque(block);
  }
}

function rewrite(message: Fields, edit: Edit): Fields {
  if (message.role === "bashExecution") {
    const output = mapContent(message.output ?? "", edit.result, (block) => block);
    return {
      ...message,
      command: mapContent(message.command, edit.text, (block) => block),
      output: appendText(output, edit.append),
    };
  }
  const key = "summary" in message ? "summary" : "content";
  if (!(key in message)) return message;
  const isDropped = (block: Fields) => block.type === "thinking" && (signsPrefix(message) || !block.thinkingSignature);
  const kept = edit.dropReasoning ? withoutReasoning(message[key], isDropped) : message[key];
  const content = mapContent(kept, message.role === "toolResult" ? edit.result : edit.text, (block) => {
    if (block.type === "toolCall") return { ...block, arguments: mapInput(block.arguments, edit.input) };
    return block.type === "image" && edit.media !== undefined ? textBlock(edit.media) : block;
  });
  return { ...message, [key]: appendText(content, edit.append) };
}
