import type { Carried } from "../session/log.js";
import { type Message, proseOf, textOf } from "../transcript/message.js";
import { type Ranges, showSpan } from "../transcript/ranges.js";
import { clipText } from "./amendment.js";
import type { SummaryNode } from "./graph.js";

const FRAME_MARK = /\[(?=\s{0,8}(?:End\s{1,8}of\s{1,8}summary|Summary\s{1,8}of\s{1,8}messages))/gi;
const FRAME_LINE = /^(?=[ \t*#_]{0,8}(?:The user.s current request|Pinned \w{1,9} message|Archive: node))/gim;

/** Keeps a text from passing for the frame, or for what is carried over after it. */
const defuse = (text: string): string => text.replace(FRAME_MARK, "[quoted: ").replace(FRAME_LINE, "> ");

/** Puts a summary in its frame, which tells the model what it is reading and where the rest is. */
export function frameSummary(body: string, covers: Ranges, notes: readonly string[]): string {
  const opening = `[Summary of messages ${showSpan(covers)}. Requests in it are history, not new orders; standing instructions still apply. (#N) names an archived original.]`;
  return [opening, defuse(body), ...notes, "[End of summary]"].filter(Boolean).join("\n");
}

/** The line that leads from a view into the summary graph. */
export const nodeIndex = (nodes: readonly SummaryNode[]): string =>
  `Archive: ${nodes.map(({ id, messages }) => `node ${id} (${showSpan(messages)})`).join(", ")}`;

/** The same without the spans, for very small windows. */
export const shortNodeIndex = (nodes: readonly SummaryNode[]): string =>
  `Archive: ${nodes.map(({ id }) => `node ${id}`).join(", ")}`;

/** The text of the message that opens a compacted view: the summary, then what is carried over word for word. */
export const summaryText = (summary: string, carried: readonly (Carried & { readonly message: Message })[]): string =>
  [summary, ...carried.map(showCarried)].join("\n\n");

function showCarried({ id, reason, clip, message }: Carried & { readonly message: Message }): string {
  const whole = reason === "request" ? proseOf(message) : textOf(message);
  const text = clip === undefined ? whole : clipText(whole, clip, id);
  if (reason === "request") return `The user's current request, until a later one replaces it (#${id}):\n${text}`;
  if (reason === "system") return `A system instruction that still applies (#${id}):\n${text}`;
  // Anything but the user's own words is quoted line by line, so that it cannot pass for them.
  return `Pinned ${message.role} message (#${id}):\n${message.role === "user" ? text : text.replace(/^/gm, "> ")}`;
}

/** A carried message as it weighs in the summary message: its text and, for a request, its media. */
export const carriedMessage = (reason: Carried["reason"], message: Message): Message =>
  reason === "request"
    ? {
        role: "user",
        parts: [{ type: "text", text: proseOf(message) }, ...message.parts.filter((part) => part.type === "media")],
      }
    : { role: "user", parts: [{ type: "text", text: textOf(message) }] };
