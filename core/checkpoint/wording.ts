import type { CheckpointMessage } from "../ports/checkpoint.js";
import { maskSecrets } from "../secrets.js";
import { type NumberedMessage, partsOf } from "../transcript/message.js";
import { spokenText } from "../transcript/request.js";

/** A summary that came back as a message, as when a session starts from another one's view. */
const SUMMARY = /^\[Summary of messages #\d.*?\n\[End of summary\]\s*/s;
const FOREIGN_SUMMARY = /^\s*\[CONTEXT (?:COMPACTION|SUMMARY)/;

/**
 * The text of a checkpoint: what the user and the assistant wrote, secrets redacted; empty if they wrote nothing.
 * Each heading gives the length of its message, so text that imitates a heading stays text.
 */
export const wordingOf = (messages: readonly NumberedMessage[]): string =>
  messages
    .filter(({ role }) => role === "user" || role === "assistant")
    .map((message) => {
      const texts = partsOf(message, "text").map(({ text }) => ownWords(text, message.role === "user"));
      const text = storable(maskSecrets(texts.filter(Boolean).join("\n")));
      return text && `[#${message.id} ${message.role}, ${text.length} characters]\n${text}\n\n`;
    })
    .join("");

function ownWords(text: string, isUser: boolean): string {
  const rest = FOREIGN_SUMMARY.test(text) ? "" : text.replace(SUMMARY, "");
  const spoken = isUser ? spokenText(rest) : rest;
  return spoken === rest.trimStart() ? rest : spoken;
}

/** UTF-8 cannot spell half a surrogate pair, and text columns refuse NUL. */
const storable = (text: string): string => text.toWellFormed().replaceAll("\0", "\uFFFD");

/** The messages that are whole in `wording`, which may be cut short. */
export function readWording(wording: string): CheckpointMessage[] {
  const heading = /\[#(\d+) (user|assistant), (\d+) characters\]\n/y;
  const messages: CheckpointMessage[] = [];
  for (let match = heading.exec(wording); match; match = heading.exec(wording)) {
    const end = heading.lastIndex + Number(match[3]);
    if (end > wording.length) break;
    const role = match[2] === "user" ? "user" : "assistant";
    messages.push({ id: Number(match[1]), role, text: wording.slice(heading.lastIndex, end) });
    heading.lastIndex = end + "\n\n".length;
  }
  return messages;
}
