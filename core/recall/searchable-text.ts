import { type Message, type Part, partsOf, textOf } from "../transcript/message.js";
import { isRecallTool } from "./tool-names.js";

/** Gives the tool that a call id belongs to, where that is known. */
export type ToolOfCall = (callId: string) => string | undefined;

/** The message with the recall tools' own calls and results blanked out, or every search would find the last one. */
export function withoutRecall<Kind extends Message>(message: Kind, toolOf: ToolOfCall): Kind {
  const isEcho = (part: Part) =>
    (part.type === "call" && isRecallTool(part.name)) || (part.type === "result" && isRecallTool(toolOf(part.id)));
  const blank = (part: Part): Part => ({
    type: "text",
    text: " ".repeat(textOf({ ...message, parts: [part] }).length),
  });
  if (!message.parts.some(isEcho)) return message;
  return { ...message, parts: message.parts.map((part) => (isEcho(part) ? blank(part) : part)) };
}

/** `withoutRecall` for messages that are read in their order of arrival. Some hosts use a call's id again. */
export function recallRemover(): <Kind extends Message>(message: Kind) => Kind {
  const tools = new Map<string, string>();
  return (message) => {
    for (const { id, name } of partsOf(message, "call")) tools.set(id, name);
    return withoutRecall(message, (callId) => tools.get(callId));
  };
}

/** `textOf(message)` with the escapes in JSON resolved. Every position in one is the same position in the other. */
export const searchableText = (message: Message): string => textOf({ ...message, parts: message.parts.map(unescaped) });

function unescaped(part: Part): Part {
  if (part.type === "call") return { ...part, input: resolveEscapes(part.input) };
  return part.type === "result" ? { ...part, text: resolveEscapes(part.text) } : part;
}

/** A soft hyphen, which terms and phrases ignore. */
export const FILLER = "\u00ad";

const resolved = (escapes: string): string => String(JSON.parse(`"${escapes}"`)).padEnd(escapes.length, FILLER);

const COMMON = new Map([...'nrt"\\/'].map((letter) => [`\\${letter}`, resolved(`\\${letter}`)]));

function resolveEscapes(text: string): string {
  if (!/^\s*[[{"]/.test(text)) return text;
  return text.replace(/(?:\\u[\da-fA-F]{4}){1,2}|\\[nrt"\\/]/g, (escapes) => COMMON.get(escapes) ?? resolved(escapes));
}
