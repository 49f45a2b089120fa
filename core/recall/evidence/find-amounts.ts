import type { Span } from "../best-passage.js";
import { isStopWord } from "../stop-words.js";
import { numberWord } from "../time/number-words.js";
import { type Decimal, decimal, readDigits, times } from "./decimal.js";
import { currencyOf, knownUnit } from "./units.js";

/** A number in a text. The span is that of its digits or its word. */
export interface Amount extends Span {
  readonly text: string;
  /** More than one if its spelling is ambiguous. */
  readonly readings: readonly Decimal[];
  /** A currency or a measure, with what it is "per". */
  readonly unit: string | undefined;
  /** The word after it, which may be what it counts. */
  readonly noun: string | undefined;
  /** "one" and "ein", which are mostly no numbers. */
  readonly isWeak: boolean;
}

/** Digits with all that joins them, so that times, ranges, fractions and versions are taken whole, and then left out. */
const TOKEN =
  /(?<![\p{L}\d_#])(?:[1-9]\d{0,2}(?:[ \u00a0\u202f]\d{3}(?!\d))+(?:[.,]\d+)?|(?<![.)])\.\d+|\d+(?:[.,:/'’–-]\d+)*|(?:twen|thir|for|fif|six|seven|eigh|nine)ty[- ](?:one|two|three|four|five|six|seven|eight|nine)\b|[\p{L}_][\p{L}\d_]*(?:[.-]\d+)*)/giu;
/** A minus is one only where it touches the amount and joins nothing to it. */
const BEFORE = /((?<![\p{L}\d)%€$-])(?:[-−]|[Mm]inus ))?(?:([A-Z]{0,2}\$|[€£¥₹]|\b[A-Z]{3}(?= ))[ \u00a0]?([-−])?)?$/u;
const SCALE = /^(?:(k|K|M|bn)|[ \u00a0](\p{L}+)\.?)(?![\p{L}\d])/u;
const AFTER = /^(?:,[-–])?\*{0,2}([ \u00a0\u202f-]?)([$€£¥₹%]|per cent|°?\p{L}+)/u;
const RATE = /^(?:\/| per | pro | je | an? (?=(?:hour|day|night|week|month|year)\b))(\p{L}+)/u;
const SCALES: readonly (readonly [RegExp, number])[] = [
  [/^(?:dozen|dutzend)$/i, 12],
  [/^(?:hundred|hundert)$/i, 100],
  [/^(?:k|thousand|tausend|tsd)$/i, 1e3],
  [/^(?:M|[Mm]illion(?:en)?|Mio)$/, 1e6],
  // A German "Billion" is a thousand of these, and is written with a capital.
  [/^(?:bn|billion|Milliarden?|Mrd)$/, 1e9],
];
const MOST_CHARS = 60;

/** The numbers in an English or German text, but for those in identifiers, times, ranges and dates in digits. */
export function findAmounts(text: string): Amount[] {
  const amounts: Amount[] = [];
  for (const { 0: spelled, index: start } of text.matchAll(TOKEN)) {
    const end = start + spelled.length;
    const readings = spelled.length > MOST_CHARS ? [] : readingsOf(spelled);
    if (readings.length === 0) continue;
    const [before, rest] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + MOST_CHARS)];
    const [scaled = "", letter, word] = SCALE.exec(rest) ?? [];
    const factor = SCALES.find(([spelling]) => spelling.test(letter ?? word ?? ""))?.[1];
    const after = factor ? rest.slice(scaled.length) : rest;
    // In "INV-2041", the digits are part of a name.
    if (isFragment(before, factor, after) || /[\p{L}\d]-$/u.test(before)) continue;

    const [, sign, symbol = "", lateSign] = BEFORE.exec(before) ?? [];
    const [following = "", gap, next = ""] = AFTER.exec(after) ?? [];
    const currency = currencyOf(symbol);
    // "3rd" and "7f3a" are no amounts, and "$5m" is not five dollars.
    if (gap === "" && (currency ? !currencyOf(next) : !knownUnit(next))) continue;
    const unit = currencyOf(next) ?? currency ?? knownUnit(next);
    const rate = RATE.exec(knownUnit(next) ? after.slice(following.length) : after)?.[1];
    const isNegative = Boolean(lateSign ?? (symbol && !currency ? undefined : sign));
    amounts.push({
      text: spelled,
      start,
      end,
      readings: readings.map((reading) => times(reading, (factor ?? 1) * (isNegative ? -1 : 1))),
      unit: unit && rate ? `${unit}/${rate}` : unit,
      noun: next && !unit && !isStopWord(next) ? next : undefined,
      isWeak: !factor && /^(?:one|ein(?:e[mnrs]?)?)$/i.test(spelled),
    });
  }
  return amounts;
}

function readingsOf(spelled: string): Decimal[] {
  if (/^[\d.]/.test(spelled)) {
    // "5 200" may be two numbers.
    const last = spelled.includes(" ") ? readDigits(spelled.slice(spelled.lastIndexOf(" ") + 1)) : [];
    return [...readDigits(spelled), ...last];
  }
  const value = numberWord(spelled.toLowerCase());
  return value === undefined ? [] : [decimal(String(value))];
}

/** "two hundred and fifty" and "two and a half" are not put together, so no part of them may pass for a number. */
function isFragment(before: string, factor: number | undefined, after: string): boolean {
  const [, following = ""] = /^ (?:and )?(\p{L}+(?:-\p{L}+)?)/u.exec(after) ?? [];
  const goesOn =
    numberWord(following.toLowerCase()) !== undefined || SCALES.some(([spelling]) => spelling.test(following));
  return (
    (factor !== undefined && goesOn) ||
    /^ (?:and a half|point \w|komma \w|Billion)/.test(after) ||
    /\b(?:hundred|thousand|million)(?: and)? $/i.test(before)
  );
}
