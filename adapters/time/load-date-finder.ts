import type { ParsedResult } from "chrono-node";
import { type Day, dayFrom, fieldsOf, weekdayOf } from "../../core/recall/time/calendar.js";
import {
  type DateMention,
  type FindDates,
  findNumericDates,
  findVagueDates,
  yearlessReadings,
} from "../../core/recall/time/date-mention.js";

/** chrono gives a day for these too, though they name none. */
const VAGUE =
  /hour|week|month|year|stunde|woche|monat|jahr|\b(?:few|couple|several|about|around|later|earlier|später|früher|einigen|paar|etwa)\b|\b(?:last|past|next|letzten|nächsten) \S+ (?:days|tage)|days? (?:before|after)(?! yesterday| tomorrow)/i;
/** What chrono takes for a date, though it rarely is one: lengths of time, fractions, and words such as "sat" or "so". */
const NO_DATE = /^(?:(?:for|within|für|während) .*|[\d/.\s-]+|(?:on |am )?\p{L}{2,3}[.,]?|jetzt)$/iu;
const BACK = /\b(?:last|past|letzte|vorige|vergangene)/i;
const AHEAD = /\b(?:next|nächste|kommende)/i;

/** chrono is loaded on first use. It finds dates in words; those in digits it would guess at, so core reads them. */
export async function loadDateFinder(): Promise<FindDates> {
  const languages = await Promise.all([import("chrono-node/en"), import("chrono-node/de")]);
  return (text, today) => {
    const mentions = findNumericDates(text, today);
    const { year, month, day } = fieldsOf(today);
    // chrono reckons in the machine's zone. From noon there, only its calendar fields are used.
    const noon = new Date(year, month - 1, day, 12);
    const worded = languages
      .flatMap(({ casual }) => casual.parse(text, noon))
      .flatMap((result) => mentionOf(result, today, text.slice(Math.max(0, result.index - 20), result.index)) ?? [])
      .sort((a, b) => b.text.length - a.text.length);
    for (const mention of [...worded, ...findVagueDates(text)]) {
      if (mentions.every(({ start, end }) => end <= mention.start || mention.end <= start)) mentions.push(mention);
    }
    return mentions.sort((a, b) => a.start - b.start);
  };
}

function mentionOf({ text, index, start, end }: ParsedResult, today: Day, before: string): DateMention | undefined {
  const place = { text, start: index, end: index + text.length };
  if (/^morgen$/i.test(text) && /(?:guten|am|jeden|dem|den|diesen) $/i.test(before)) return undefined;
  // chrono misses this lead-in unless it starts with "the".
  const [lead, direction] = /day (before|after) $/i.exec(before) ?? [];
  if (lead) {
    const shift = { "before yesterday": -2, "after tomorrow": 2 }[`${direction} ${text}`.toLowerCase()];
    return { ...place, text: lead + text, start: index - lead.length, readings: shift ? [today + shift] : [] };
  }
  const field = (name: "year" | "month" | "day" | "weekday") => start.get(name) ?? 0;
  const isDated = start.isCertain("day") || start.isCertain("weekday") || start.isCertain("month");
  if (NO_DATE.test(text) || !(isDated || VAGUE.test(text))) return undefined;
  const isRange = end && (end.get("day") !== field("day") || end.get("month") !== field("month"));
  if (isRange || VAGUE.test(text)) return { ...place, readings: [] };
  if (start.isCertain("day")) {
    if (!start.isCertain("year"))
      return { ...place, readings: yearlessReadings(field("month"), field("day"), today), lacks: "year" };
    const day = dayFrom(field("year"), field("month"), field("day"));
    return { ...place, readings: day === undefined ? [] : [day] };
  }
  if (!start.isCertain("weekday")) return { ...place, readings: [] };
  // chrono counts weekdays from Sunday.
  const coming = today + ((field("weekday") + 13 - weekdayOf(today)) % 7);
  if (BACK.test(text)) return { ...place, readings: [coming - 7] };
  const readings = AHEAD.test(text) ? [coming, coming + 7].filter((day) => day > today) : [coming - 7, coming];
  return { ...place, readings, lacks: "week" };
}
