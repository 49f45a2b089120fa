import { maskSecrets } from "../secrets.js";
import { sliceText } from "../transcript/slice-text.js";

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are what these patterns remove
const COLOUR = /\x1b\[[\d;]{0,20}[A-Za-z]/g;
const NEEDS_CARE = /[^ -"$-~]| {2}/;
const BREAKS = /[\s\x00-\x1f\x7f-\x9f]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

const REFERENCE = /\(#(\w{0,20})(\)?)/g;

export const withoutColour = (text: string): string => (text.includes("\x1b") ? text.replace(COLOUR, "") : text);

/** One well-formed line in which nothing can pass for a reference to a message. */
export function oneLine(text: string): string {
  if (!NEEDS_CARE.test(text)) return text.trim();
  const line = withoutColour(text).replace(BREAKS, " ").trim().toWellFormed();
  return line.replace(REFERENCE, (_, id, closing) => `[#${id}${closing && "]"}`);
}

/** At most `chars` characters, cut between words where there are any. */
export function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const space = text.lastIndexOf(" ", chars - 1);
  return `${sliceText(text, 0, space > chars * 0.7 ? space : chars - 1)}…`;
}

/** The start of a text from a tool or its call, fit to print: masked, on one line, and with no quotes to close. */
export const snippet = (text: string, chars: number): string =>
  shorten(oneLine(maskSecrets(withoutColour(sliceText(text, 0, chars * 2 + 200)))), chars).replaceAll('"', "'");

export const quote = (text: string, chars: number): string => `"${snippet(text, chars)}"`;

/**
 * The start and the end of a long text, without a torn line at the cut. Other secrets fit on a line and can be masked
 * later; a private key can only be told by its first line, so it is masked before that is cut off.
 */
export function excerpt(whole: string, head: number, tail: number): string {
  const text = whole.includes("PRIVATE KEY") ? maskSecrets(whole, ["private_key"]) : whole;
  if (text.length <= head + tail) return text;
  if (tail === 0) return sliceText(text, 0, head);
  const [start, end] = [sliceText(text, 0, head), sliceText(text, text.length - tail)];
  const lastBreak = start.lastIndexOf("\n");
  // Where the end has no line break, it is entered far enough in to be past a value whose name was cut off.
  const resume = end.indexOf("\n") + 1 || 1_000;
  return `${lastBreak > head / 2 ? start.slice(0, lastBreak) : start}\n${sliceText(end, resume)}`;
}
