import * as E from "fp-ts/Either";
import { showValue } from "../../problem.js";
import type { Span } from "../best-passage.js";
import { type Day, showDay } from "../time/calendar.js";
import type { DateMention } from "../time/date-mention.js";
import type { Present } from "../time/parse-period.js";
import { type Decimal, isEqual, readDigits, showDecimal } from "./decimal.js";
import { type Amount, findAmounts } from "./find-amounts.js";
import { knownUnit, unitKey } from "./units.js";
import type { VerifiedSpan } from "./verified-span.js";
import { hasWords } from "./words.js";

/** A verified span, with what the model says is in it. None of that is believed until it is found there. */
export interface Operand extends VerifiedSpan {
  readonly value?: string | undefined;
  readonly unit?: string | undefined;
  /** What it is about: the thing that is counted, or whose latest value is wanted. */
  readonly key?: string | undefined;
  readonly label?: string | undefined;
  readonly date?: string | undefined;
}

export interface Quantity {
  readonly value: Decimal;
  readonly unit: string | undefined;
  /** Where the number starts in its message. */
  readonly position: number;
  /** The spelling, if `value` had to say how to read it. */
  readonly chosenFrom: string | undefined;
}

export interface Dated {
  readonly day: Day;
  /** How the day is known. */
  readonly basis: string;
}

/** A date without a year is taken to be the nearest one, if that is at most so many days from its message. */
const NEAR_DAYS = 120;
const MOST_LISTED = 8;

/** The quote within its margins, and its place there. */
function framed({ reading: { before, text, after } }: VerifiedSpan): Span & { text: string } {
  return { text: before + text + after, start: before.length, end: before.length + text.length };
}

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
const listed = (texts: readonly string[], word: string): string => texts.slice(0, MOST_LISTED).join(` ${word} `);

function datesIn(span: VerifiedSpan, { zone, findDates }: Present): DateMention[] {
  const frame = framed(span);
  return findDates(frame.text, zone.dayOf(span.at)).filter((mention) => overlaps(mention, frame));
}

/** The numbers that lie wholly in the quote, without those that are part of a date. */
function amountsIn(span: VerifiedSpan, present: Present): Amount[] {
  const frame = framed(span);
  const dates = datesIn(span, present);
  return findAmounts(frame.text).filter(
    (amount) =>
      frame.start <= amount.start &&
      amount.end <= frame.end &&
      (amount.unit !== undefined || !dates.some((date) => overlaps(date, amount))),
  );
}

/** A spelling that has only this reading. */
function unmistakable(value: Decimal): string {
  const text = showDecimal(value).replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
  return readDigits(text.replace("-", "")).length > 1 ? `${text}0` : text;
}

const ambiguous = ({ text, readings }: Amount): string =>
  `${showValue(text)} is ambiguous: pass value ${listed(
    readings.map((reading) => `"${unmistakable(reading)}"`),
    "or",
  )}`;

/** The one number that an operand stands for. */
export function quantityOf(operand: Operand, present: Present): E.Either<string, Quantity> {
  const all = amountsIn(operand, present);
  const [claimed, another] = operand.value === undefined ? [] : findAmounts(operand.value);
  if (operand.value !== undefined && (!claimed || another))
    return E.left(`value ${showValue(operand.value)} is not one number`);
  if (claimed && claimed.readings.length > 1) return E.left(ambiguous(claimed));
  const wanted = claimed?.readings[0];
  const unit = operand.unit ?? claimed?.unit;

  const valued = all.filter(({ readings }) => !wanted || readings.some((reading) => isEqual(reading, wanted)));
  if (valued.length === 0) {
    const held = all.map(({ readings }) => listed(readings.map(unmistakable), "or"));
    const rest = held.length > 0 ? `which holds ${listed(held, "and")}` : "which holds no number that can be read";
    return E.left(
      wanted
        ? `the value ${operand.value} is not in the quote, ${rest}`
        : `nothing to compute with in the quote, ${rest}`,
    );
  }
  const fitting = narrowed(valued, unit, operand.reading.text);
  const [amount] = fitting;
  if (!amount) return E.left(`the unit ${showValue(unit)} is not that of the number in the quote`);
  if (fitting.some((other) => (!wanted ? other !== amount : other.unit !== amount.unit))) {
    const texts = fitting.map(({ text, unit }) => (unit ? `${text} ${unit}` : text));
    return E.left(`the quote holds ${listed(texts, "and")}: quote only one, or pass its value and unit`);
  }
  const value = amount.readings.find((reading) => (wanted ? isEqual(reading, wanted) : amount.readings.length === 1));
  if (!value) return E.left(ambiguous(amount));
  return E.right({
    value,
    unit: amount.unit ?? (unit === "none" ? undefined : (unit ?? amount.noun)),
    position: operand.span.start + amount.start - operand.reading.before.length,
    chosenFrom: amount.readings.length > 1 ? amount.text : undefined,
  });
}

/** The amounts that can be in `unit`. What is counted need not follow its number: "3 new tickets". */
function narrowed(amounts: readonly Amount[], unit: string | undefined, quote: string): readonly Amount[] {
  if (unit === undefined)
    return amounts.some(({ isWeak }) => !isWeak) ? amounts.filter(({ isWeak }) => !isWeak) : amounts;
  const key = unitKey(unit);
  const named = amounts.filter((amount) => {
    const own = unitKey(amount.unit ?? amount.noun ?? "");
    return own === key || own.startsWith(`${key}/`);
  });
  const isCounted = unit === "none" || (!knownUnit(unit) && hasWords(quote, unit));
  return named.length > 0 || !isCounted ? named : amounts.filter((amount) => amount.unit === undefined);
}

/** The one day that an operand stands for: the date in its quote or, if there is none, that of its message. */
export function dayOf(operand: Operand, present: Present): E.Either<string, Dated> {
  const written = present.zone.dayOf(operand.at);
  const ofMessage = { day: written, basis: "the date of the message" };
  const mentions = datesIn(operand, present);
  const basisOf = ({ text, lacks }: DateMention, by: string) =>
    `${showValue(text)}${lacks ? `, with its ${lacks} ${by}` : ""}`;

  if (operand.date !== undefined) {
    const [claimed] = present.findDates(operand.date, written);
    const day = claimed?.lacks ? undefined : claimed?.readings[0];
    if (day === undefined) return E.left(`date ${showValue(operand.date)} is not a date such as "2025-03-01"`);
    const mention = mentions.find(({ readings }) => readings.includes(day));
    if (mention) return E.right({ day, basis: basisOf(mention, "as passed in date") });
    if (day === written) return E.right(ofMessage);
    return E.left(`the date ${showDay(day)} is neither in the quote nor that of its message (${showDay(written)})`);
  }
  const [mention] = mentions;
  if (!mention) return E.right(ofMessage);
  if (mentions.some(({ readings }) => String(readings) !== String(mention.readings))) {
    const texts = mentions.map(({ text }) => showValue(text));
    return E.left(`the quote holds ${listed(texts, "and")}: quote only one, or pass its date`);
  }
  const { text, readings, lacks } = mention;
  if (readings.length === 0)
    return E.left(
      `${showValue(text)} names no single day. Only if you mean the day on which this was said, pass date "${showDay(written)}"`,
    );
  const [day, other] = lacks === "year" ? readings.filter((each) => Math.abs(each - written) <= NEAR_DAYS) : readings;
  if (day !== undefined && other === undefined)
    return E.right({ day, basis: basisOf(mention, "taken from the message's date") });
  return E.left(`${showValue(text)} can mean ${listed(readings.map(showDay), "or")}: pass the right one as date`);
}

/** Whether a value is meant as a number, as opposed to words such as "Berlin" or "version 2". */
export const isNumeric = (value: string): boolean =>
  /^[-−]?(?:[A-Z]{0,2}\$|[€£¥₹])?\s?[\d.]/.test(value.trim()) &&
  findAmounts(value).length === 1 &&
  value.trim().split(/\s+/).length <= 2;

/** The operand, if all that is said of it is in its quote. */
export function borneOut<Each extends Operand>(operand: Each, present: Present): E.Either<string, Each> {
  const complaint = complaintAbout(operand, present);
  return complaint === undefined ? E.right(operand) : E.left(complaint);
}

function complaintAbout(operand: Operand, present: Present): string | undefined {
  const { value, unit, date, reading } = operand;
  if (value !== undefined ? isNumeric(value) : unit !== undefined) {
    const quantity = quantityOf(operand, present);
    if (E.isLeft(quantity)) return quantity.left;
  } else if (value !== undefined && !hasWords(reading.text, value)) {
    return `the value ${showValue(value)} is not in the quote`;
  }
  for (const name of ["key", "label"] as const) {
    const words = operand[name];
    if (words !== undefined && !hasWords(reading.text, words))
      return `the ${name} ${showValue(words)} is not in the quote: use words of the quote`;
  }
  const dated = date === undefined ? undefined : dayOf(operand, present);
  return dated && E.isLeft(dated) ? dated.left : undefined;
}
