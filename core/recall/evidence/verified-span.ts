import * as E from "fp-ts/Either";
import { showValue } from "../../problem.js";
import type { Role } from "../../transcript/message.js";
import { characterEdge, sliceText } from "../../transcript/slice-text.js";
import type { Span } from "../best-passage.js";
import { FILLER } from "../searchable-text.js";

export const QUOTE_CHARS = 2_400;
/** Enough to see the currency before a number, or the year after a date. */
const MARGIN = 40;
/** A quote that has only turned up inside other words this often is given up on. */
const MOST_TRIES = 1_000;

/** A stored message that can be cited. */
export interface Source {
  readonly sessionId: string;
  readonly id: number;
  readonly role: Role;
  readonly at: number;
  readonly platform: string | undefined;
  /** What offsets refer to. */
  readonly text: string;
  /** The same positions, with escapes resolved and the recall tools' own traffic blanked out. */
  readonly original: string;
}

/** A part of a stored message, checked against it. All evidence is made of these. */
export interface VerifiedSpan extends Omit<Source, "text" | "original"> {
  readonly span: Span;
  /** As it is stored, not as it was cited. */
  readonly quote: string;
  /** The quote with escapes resolved, and what stands on either side of it. */
  readonly reading: { readonly before: string; readonly text: string; readonly after: string };
  /** The cited words also occur further on. */
  readonly isRepeated?: boolean;
  /** More was cited than a quote holds. */
  readonly isCut?: boolean;
}

/** Holds a quote, offsets, both or neither against their message. The left says why they do not hold. */
export function verifySpan(source: Source, within: Span | undefined, quote?: string): E.Either<string, VerifiedSpan> {
  const { text, original } = source;
  const { start, end } = within ?? { start: 0, end: text.length };
  if (end > text.length || start >= end)
    return E.left(`the offsets ${start}-${end} mark nothing in a message of ${text.length} characters`);
  if (text.slice(start, end).trim() && !original.slice(start, end).trim()) return E.left(ECHO);
  if (quote === undefined) {
    const last = Math.min(end, start + QUOTE_CHARS);
    return E.right({ ...spanOf(source, { start, end: last }), isCut: last < end });
  }
  if (quote.length > QUOTE_CHARS) return E.left(`the quote is longer than ${QUOTE_CHARS} characters`);

  // Snippets come with ellipses.
  const wanted = quote.trim().replace(/^(?:…|\.{3})|(?:…|\.{3})$/g, "");
  for (const find of [exactly, loosely]) {
    for (const searched of text === original ? [text] : [original, text]) {
      const [first, second] = wholeWords(searched, find(searched.slice(start, end), wanted), start);
      if (first && !original.slice(first.start, first.end).trim()) return E.left(ECHO);
      if (first) return E.right({ ...spanOf(source, first), isRepeated: second !== undefined });
    }
  }
  const place = within ? `between offsets ${start} and ${end}` : "in that message";
  const detail = wanted && text.includes(wanted) && !within ? ", except as a part of a longer word or number" : "";
  return E.left(`the quote ${showValue(quote)} is not ${place}${detail}. Copy it from lcm_expand`);
}

const ECHO = "that is a call to a recall tool or its result, not an original. Cite the message it came from";

export function spanOf({ text, original, ...message }: Source, wanted: Span): VerifiedSpan {
  const [start, end] = [characterEdge(text, wanted.start), characterEdge(text, wanted.end)];
  const read = (from: number, to: number) => original.slice(Math.max(0, from), to).replaceAll(FILLER, "");
  return {
    ...message,
    span: { start, end },
    quote: text.slice(start, end),
    reading: { before: read(start - MARGIN, start), text: read(start, end), after: read(end, end + MARGIN) },
  };
}

/** For showing: its reference and its quote stay in step. */
export function shortened(whole: VerifiedSpan, chars: number): VerifiedSpan {
  if (whole.quote.length <= chars) return whole;
  const quote = sliceText(whole.quote, 0, chars);
  return { ...whole, quote, span: { start: whole.span.start, end: whole.span.start + quote.length }, isCut: true };
}

function* exactly(text: string, quote: string): Generator<Span> {
  for (let at = quote ? text.indexOf(quote) : -1; at >= 0; at = text.indexOf(quote, at + 1))
    yield { start: at, end: at + quote.length };
}

/** What models change when they copy: spacing, Markdown emphasis, case and the shape of quotation marks. */
const IGNORED = /[\s*`\u00ad]+/g;
const folded = (text: string): string =>
  text.replace(IGNORED, "").replace(/[‘’]/g, "'").replace(/[“”„]/g, '"').replaceAll("İ", "I").toLowerCase();

function* loosely(text: string, quote: string): Generator<Span> {
  const [startOf, lastOf] = [unfolder(text), unfolder(text)];
  for (const { start, end } of exactly(folded(text), folded(quote)))
    yield { start: startOf(start), end: lastOf(end - 1) + 1 };
}

/** Turns ascending positions in the folded text into positions in `text`. */
function unfolder(text: string): (position: number) => number {
  const gaps = text.matchAll(IGNORED);
  let [gap, skipped] = [gaps.next().value, 0];
  return (position) => {
    for (; gap && gap.index <= position + skipped; gap = gaps.next().value) skipped += gap[0].length;
    return position + skipped;
  };
}

const WITHIN_WORD = /^(?:\d\d|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{2})$/u;

/** The first two places that cut no word or number: "$23" is not in "$239", nor "possible" in "impossible". */
function wholeWords(text: string, places: Iterable<Span>, offset: number): Span[] {
  const cuts = (at: number) => at > 0 && WITHIN_WORD.test(text.slice(at - 1, at + 1));
  const found: Span[] = [];
  let tries = 0;
  for (const { start, end } of places) {
    if (!cuts(start + offset) && !cuts(end + offset)) found.push({ start: start + offset, end: end + offset });
    if (found.length === 2 || ++tries === MOST_TRIES) break;
  }
  return found;
}

/** Where a verified span lies. */
export type Place = Pick<VerifiedSpan, "sessionId" | "id" | "span">;

export const isSameMessage = (a: Place, b: Place): boolean => a.id === b.id && a.sessionId === b.sessionId;

export const contains = (outer: Place, inner: Place): boolean =>
  isSameMessage(outer, inner) && outer.span.start <= inner.span.start && inner.span.end <= outer.span.end;

/** Without the spans that lie within another. Of equal ones, the first stays. */
export const distinctSpans = <Each extends Place>(spans: readonly Each[]): Each[] =>
  spans.filter(
    (span, index) => !spans.some((other, at) => contains(other, span) && (at < index || !contains(span, other))),
  );

/** In the order in which they were said. */
export const bySaying = (a: VerifiedSpan, b: VerifiedSpan): number =>
  a.at - b.at || (a.sessionId === b.sessionId ? a.id - b.id || a.span.start - b.span.start : 0);
