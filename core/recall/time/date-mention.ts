import type { Span } from "../best-passage.js";
import { type Day, dayFrom, fieldsOf } from "./calendar.js";

/** A place where a text speaks of a date. */
export interface DateMention extends Span {
  readonly text: string;
  /** The days it can mean, ascending. None if it is vaguer than a day ("last week"), or no real date. */
  readonly readings: readonly Day[];
  /** What the text leaves open: "3 March" the year, "Friday" the week, "03/04/2025" the order of day and month. */
  readonly lacks?: "year" | "week" | "order" | undefined;
}

/** The dates in an English or German text that was written on `today`, in order. */
export type FindDates = (text: string, today: Day) => DateMention[];

/** "12.5." is a date after a word such as "am". Elsewhere it is a number that ends a sentence. */
const NUMERIC =
  /(?<![\w./-])(?:(\d{4})([-/])(\d\d?)\2(\d\d?)|(\d\d?)([./-])(\d\d?)\6(\d{4}|(?<!-)\d\d)|(?<=^|\b(?:am|vom|zum|dem|den|der|bis|seit|ab) )(\d\d?)\.(\d\d?)\.|(?:(\d{4})年)?(\d\d?)月(\d\d?)[日号])(?!\d|[./]\d)/gi;

const existing = (days: readonly (Day | undefined)[]): Day[] =>
  [...new Set(days.flatMap((day) => day ?? []))].sort((a, b) => a - b);

/** The last time that a date came round, and the next. */
export function yearlessReadings(month: number, day: number, today: Day): Day[] {
  const { year } = fieldsOf(today);
  const days = existing(Array.from({ length: 9 }, (_, index) => dayFrom(year - 4 + index, month, day)));
  return existing([days.findLast((each) => each <= today), days.find((each) => each >= today)]);
}

/** Dates in digits. With dots the day comes first; with slashes or hyphens it may be either. */
export const findNumericDates: FindDates = (text, today) =>
  Array.from(text.matchAll(NUMERIC), (match): DateMention => {
    const place = { text: match[0], start: match.index, end: match.index + match[0].length };
    const field = (group: number) => Number(match[group]);
    if (match[1]) return { ...place, readings: existing([dayFrom(field(1), field(3), field(4))]) };
    if (match[11]) return { ...place, readings: existing([dayFrom(field(11), field(12), field(13))]) };
    if (match[12]) return { ...place, readings: yearlessReadings(field(12), field(13), today), lacks: "year" };
    if (match[9]) return { ...place, readings: yearlessReadings(field(10), field(9), today), lacks: "year" };
    const year = field(8) < 100 ? field(8) + 100 * Math.round((fieldsOf(today).year - field(8)) / 100) : field(8);
    const monthFirst = match[6] === "." ? undefined : dayFrom(year, field(5), field(7));
    const readings = existing([dayFrom(year, field(7), field(5)), monthFirst]);
    return { ...place, readings, lacks: readings.length > 1 ? "order" : undefined };
  });

const MONTHS =
  "january|february|march|april|may|june|july|august|september|october|november|december|januar|februar|märz|mai|juni|juli|oktober|dezember";
const SEASONS = "spring|summer|autumn|fall|winter|frühling|frühjahr|sommer|herbst|christmas|easter|weihnachten|ostern";
const VAGUE = new RegExp(
  `(?<![\\p{L}\\d])(?:${[
    `(?:in|im|since|seit|last|next|this|early|late|mid|anfang|mitte|ende|letzten|nächsten|zu)[ -](?:${MONTHS}|${SEASONS}|(?:19|20)\\d\\d)`,
    `(?:${MONTHS}|jan|feb|apr|aug|sept?|oct|nov|dec)\\.? \\d\\d?,? \\d{4}`,
    "(?:last|next|this|on) (?:mon|tues?|wed|thu|thurs?|fri|sat|sun)",
    "on the \\d\\d?(?:st|nd|rd|th)|am \\d\\d?\\.",
    "\\p{L}{1,20} ago|(?:days|weeks|months|years|while) back|the other day|recently|neulich|kürzlich|damals",
  ].join("|")})(?![\\p{L}\\d])`,
  "giu",
);

/** Phrases that put an event at some other time than its message, without giving a day that can be read. */
export const findVagueDates = (text: string): DateMention[] =>
  Array.from(text.matchAll(VAGUE), ({ 0: found, index }) => ({
    text: found,
    start: index,
    end: index + found.length,
    readings: [],
  }));
