import { estimateTokens } from "../fill/estimate-tokens.js";
import { characterEdge } from "../transcript/slice-text.js";
import type { Span } from "./best-passage.js";

/** Long runs of one character cost few tokens, so pages have a bound in characters too. */
const MOST_CHARS_PER_TOKEN = 5;

/** What a text costs inside a JSON reply. */
export function replyTokens(value: unknown): number {
  const json = JSON.stringify(value);
  return Math.max(estimateTokens(json), Math.ceil(json.length / MOST_CHARS_PER_TOKEN));
}

/**
 * The part of `text` from `offset` on that fits `tokens` and `chars`. It splits no character and holds at least one,
 * so pages always advance, and they add up to the text.
 */
export function pageOf(text: string, offset: number, tokens: number, chars = Infinity): Span {
  const start = characterEdge(text, Math.min(offset, text.length));
  const least = Math.min(text.length, start + (characterEdge(text, start + 1) === start ? 2 : 1));
  let size = Math.min(chars, tokens * MOST_CHARS_PER_TOKEN);
  for (;;) {
    const end = Math.max(least, characterEdge(text, Math.min(text.length, start + Math.max(0, size))));
    const cost = replyTokens(text.slice(start, end));
    if (cost <= tokens || end === least) return { start, end };
    size = Math.floor((end - start) * 0.95 * (tokens / cost));
  }
}
