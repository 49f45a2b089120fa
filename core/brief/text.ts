import { sliceText } from "../transcript/slice-text.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours and control characters are what it removes
const BREAKS =
  /(?:\x1b\[[\d;]{0,20}[A-Za-z]|[\s\x00-\x1f\x7f-\x9f]){2,200}|[^\S ]|[\x00-\x1f\x7f-\x9f]|\x1b\[[\d;]{0,20}m/g;

/** One well-formed line in which nothing can pass for a reference to a message. */
export const oneLine = (text: string): string =>
  text.replace(BREAKS, " ").replaceAll("(#", "(no. ").trim().toWellFormed();

/** At most `chars` characters, cut between words where there are any. */
export function shorten(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const space = text.lastIndexOf(" ", chars - 1);
  return `${sliceText(text, 0, space > chars * 0.7 ? space : chars - 1)}…`;
}

/** Text that is not the speaker's own, in quotes that it cannot close. */
export const quote = (text: string, chars: number): string =>
  `"${shorten(oneLine(sliceText(text, 0, chars * 4)), chars).replaceAll('"', "'")}"`;

/** The start and the end of a long text, parted at line breaks where there are any. */
export function excerpt(text: string, head: number, tail: number): string {
  if (text.length <= head + tail) return text;
  const [start, end] = [sliceText(text, 0, head), sliceText(text, text.length - tail)];
  const lastBreak = start.lastIndexOf("\n");
  const firstBreak = end.indexOf("\n");
  return `${lastBreak > head / 2 ? start.slice(0, lastBreak) : start}\n${end.slice(firstBreak < 0 ? end.indexOf(" ") + 1 || tail + 1 : firstBreak + 1)}`;
}
