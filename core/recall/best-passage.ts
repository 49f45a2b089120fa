import { prefixMatcher } from "../prefix-matcher.js";
import { characterEdge } from "../transcript/slice-text.js";
import { eachTerm } from "./each-term.js";
import type { Query } from "./parse-query.js";

/** About a sentence. */
const WINDOW_WORDS = 20;
const TOGETHER = 0.3;
/** Above what repetition and brevity can earn, so that the exact phrase outranks its scattered words. */
const EXACT = 1.5;

/** Positions in a text, in UTF-16 code units. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Passage extends Span {
  /** What the text earns for holding the query's words close together, or exactly as they were asked for. */
  readonly bonus: number;
  /** Whether it is the whole query, word for word. */
  readonly isExact: boolean;
}

/** The place where `text` matches best. Linear in the text, whatever the query. */
export function bestPassage(text: string, query: Query, weights: ReadonlyMap<string, number>): Passage {
  const spelled = prefixMatcher<string>(query.words, (term, word) => term === word);
  const counts = new Map<string, number>();
  let window: { term: string; word: number; start: number }[] = [];
  let [oldest, word, weight] = [0, 0, 0];
  let best = { start: 0, end: 0, weight: 0, alone: 0 };
  let [heaviest, exactEnd] = [0, -1];

  eachTerm(text, (term, start, end, isCompound) => {
    if (!isCompound) word++;
    const isExact = !isCompound && exactEnd < 0 && spelled(term) === query.words.length && query.words.length > 0;
    if (isExact) exactEnd = end;
    const own = weights.get(term);
    if (own !== undefined) {
      for (let left = window[oldest]; left && left.word <= word - WINDOW_WORDS; left = window[++oldest]) {
        const count = (counts.get(left.term) ?? 1) - 1;
        counts.set(left.term, count);
        if (count === 0) weight -= weights.get(left.term) ?? 0;
      }
      if (oldest > 1_000) [window, oldest] = [window.slice(oldest), 0];
      window.push({ term, word, start });
      const count = counts.get(term) ?? 0;
      counts.set(term, count + 1);
      if (count === 0) weight += own;
      heaviest = Math.max(heaviest, own);
    }
    if (isExact || (exactEnd < 0 && weight > best.weight)) {
      best = { start: window[oldest]?.start ?? start, end, weight: Math.max(weight, best.weight), alone: heaviest };
    }
  });

  const all = [...weights.values()].reduce((sum, value) => sum + value, 0);
  const exact = exactEnd >= 0 && query.words.length > 1 ? EXACT * all : 0;
  return {
    start: best.start,
    end: best.end,
    bonus: TOGETHER * Math.max(0, best.weight - best.alone) + exact,
    isExact: exact > 0,
  };
}

/** `span`, widened or cut to `chars` characters of `text`. No character is split. */
export function around(text: string, span: Span, chars: number): Span {
  const spare = chars - (span.end - span.start);
  const wanted = spare < 0 ? span.start : span.start - Math.floor(spare / 3);
  const start = Math.max(0, Math.min(wanted, text.length - chars));
  return { start: characterEdge(text, start), end: characterEdge(text, Math.min(text.length, start + chars)) };
}

/** The text around `span`, with an ellipsis wherever it was cut. */
export function snippetOf(text: string, span: Span, chars = 300): string {
  const { start, end } = around(text, span, chars);
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}
