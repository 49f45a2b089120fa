import { prefixMatcher } from "../prefix-matcher.js";
import { sumOf } from "../sum-of.js";
import { characterEdge, sliceText } from "../transcript/slice-text.js";
import { eachTerm } from "./each-term.js";
import type { Query } from "./parse-query.js";
import type { Span } from "./sightings.js";

/** About a sentence. */
const WINDOW_WORDS = 20;
const TOGETHER = 0.3;
/** Above what repetition and brevity can earn, so that the exact phrase outranks its scattered words. */
const EXACT = 1.5;

export type { Span };

export interface Passage extends Span {
  /** What the text earns for holding the query's words close together, or exactly as they were asked for. */
  readonly bonus: number;
  /** Whether it is the whole query, word for word. */
  readonly isExact: boolean;
}

interface Window extends Span {
  /** Of all the query's terms in it, and of the heaviest term in the text so far. */
  readonly weight: number;
  readonly alone: number;
  readonly isExact: boolean;
}

/** The place where `text` matches best. Linear in the text, whatever the query. */
export function bestPassage(text: string, query: Query, weights: ReadonlyMap<string, number>): Passage {
  let best: Window = { start: 0, end: 0, weight: 0, alone: 0, isExact: false };
  let heaviest = 0;

  for (const stretch of query.stretchesOf(text)) {
    const most = sumOf(stretch.terms, (term) => weights.get(term) ?? 0);
    if (most <= best.weight && stretch.terms.length < query.terms.length) continue;
    const spelled = prefixMatcher<string>(query.words, Object.is);
    const counts = new Map<string, number>();
    let window: { term: string; word: number; start: number }[] = [];
    let [oldest, word, weight] = [0, 0, 0];

    eachTerm(sliceText(text, stretch.start, stretch.end), (term, start, end, isCompound) => {
      if (best.isExact) return;
      if (!isCompound) word++;
      const isExact = !isCompound && spelled(term) === Math.max(1, query.words.length);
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
      if (!isExact && weight <= best.weight) return;
      const offset = characterEdge(text, stretch.start);
      const span = { start: offset + (window[oldest]?.start ?? start), end: offset + end };
      best = { ...span, weight: Math.max(weight, best.weight), alone: heaviest, isExact };
    });
    if (best.isExact) break;
  }

  const all = sumOf([...weights.values()], (value) => value);
  const exact = best.isExact && query.words.length > 1 ? EXACT * all : 0;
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

export const START: Span = { start: 0, end: 0 };

/** The start of a text, with an ellipsis if there is more. */
export const openingOf = (text: string, chars?: number): string => snippetOf(text, START, chars);
