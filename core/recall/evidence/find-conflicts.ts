import { isStopWord } from "../stop-words.js";
import { showDecimal } from "./decimal.js";
import { findAmounts } from "./find-amounts.js";
import { unitKey } from "./units.js";
import { isSameMessage, type VerifiedSpan } from "./verified-span.js";
import { keyWordsOf, wordsOf } from "./words.js";

interface Profile {
  /** Its key words, without its values. */
  readonly topic: ReadonlySet<string>;
  /** By sort: numbers of one unit, dates and times, names after one word. */
  readonly values: ReadonlyMap<string, readonly string[]>;
  readonly isNegated: boolean;
}

/** More values of one sort than this make a table, not a claim. */
const MOST_VALUES = 3;
const NEGATION = /(?<!\p{L})(?:not|never|no longer|nicht|nie|kein\p{L}{0,2})(?!\p{L})|n['’]t\b/iu;
const NAME = /(?<!\p{L})(in|on|at|to|for|is|are|ist|am|bei|nach) (\p{Lu}\p{L}+)/gu;
const JOINED_DIGITS = /(?<![\d.])\d+(?:([:/-])\d+|(\.)\d+\.\d+)+/g;
const SPEAKER = /^\p{Lu}\p{L}{1,24}: /u;

function profileOf({ reading }: VerifiedSpan): Profile {
  const text = reading.text.replace(SPEAKER, "");
  const topic = new Set(keyWordsOf(text).keys());
  const values = new Map<string, string[]>();
  const add = (sort: string, value: string, spelled = value) => {
    values.set(sort, [...(values.get(sort) ?? []), value]);
    for (const term of wordsOf(spelled).keys()) topic.delete(term);
  };
  for (const { readings, unit, isWeak, text: spelled } of findAmounts(text)) {
    const value = readings.map((reading) => Number(showDecimal(reading))).at(-1);
    if (!isWeak) add(`number ${unitKey(unit ?? "")}`, String(value), spelled);
  }
  for (const [digits, joiner, dot] of text.matchAll(JOINED_DIGITS)) add(`digits ${joiner ?? dot}`, digits);
  for (const [, lead, name = ""] of text.matchAll(NAME)) if (!isStopWord(name)) add(`name ${lead}`, name);
  return { topic, values, isNegated: NEGATION.test(text) };
}

function mayConflict(a: Profile, b: Profile): boolean {
  const shared = [...a.topic].filter((term) => b.topic.has(term)).length;
  const least = Math.min(a.topic.size, b.topic.size);
  if (shared === 0 || shared < Math.min(2, least) || shared < least / 2) return false;
  const lacksSome = (own: readonly string[], others: readonly string[]) => own.some((value) => !others.includes(value));
  const differs = [...a.values].some(([sort, own]) => {
    const others = b.values.get(sort) ?? [];
    return Math.max(own.length, others.length) <= MOST_VALUES && lacksSome(own, others) && lacksSome(others, own);
  });
  return differs || (a.isNegated !== b.isNegated && shared >= 0.6 * Math.max(a.topic.size, b.topic.size));
}

/**
 * For each span, those of other messages that may contradict it: they share most of their words, but differ in a
 * number, a date, a name or a "not". It sees words, not meaning, so it misses some and raises false alarms.
 */
export function findConflicts<Each extends VerifiedSpan>(spans: readonly Each[]): Map<Each, Each[]> {
  const profiles = spans.map((span) => ({ span, profile: profileOf(span) }));
  return new Map(
    profiles.map(({ span, profile }) => [
      span,
      profiles
        .filter((other) => !isSameMessage(other.span, span) && mayConflict(profile, other.profile))
        .map((other) => other.span),
    ]),
  );
}
