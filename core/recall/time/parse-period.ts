import * as E from "fp-ts/Either";
import { type Problem, problem, showValue } from "../../problem.js";
import { parseTime } from "../parse-time.js";
import {
  addMonths,
  type CalendarUnit,
  type Day,
  type Days,
  dayFrom,
  fieldsOf,
  showDay,
  unitAround,
  weekdayOf,
  type Zone,
} from "./calendar.js";
import type { FindDates } from "./date-mention.js";
import { numberWord } from "./number-words.js";

/** Unix milliseconds, from `start` up to but not including `end`. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

export interface Present {
  readonly now: number;
  readonly zone: Zone;
  readonly findDates: FindDates;
}

interface Reading extends Present {
  readonly today: Day;
  /** What "March" or "Monday" is the latest one up to. */
  readonly latest: Day;
}

/** Undefined if the text is not of this kind. */
type Reader = (text: string, reading: Reading) => Period | undefined;

const MOST_CHARS = 120;
const EXAMPLES =
  '"today", "yesterday", "7d", "last 6h", "week", "last month", "since Monday", "in March", "2025-03-01" or "2025-03-01 to 2025-03-09"';
const LEAD = /^(?:(?:in|im|on|am|during|over|from|the|der|den|dem|die|das) |date: ?)+/;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[t ]([01]\d|2[0-3]):([0-5]\d)(?::[\d.]+)?(z|[+-][\d:]+)?$/;
const MILLISECONDS = { minute: 60_000, hour: 3_600_000 };
const UNITS = [
  ["minute", /^min(?:s|ute[ns]?)?$/],
  ["hour", /^(?:h|hrs?|hours?|std|stunden?)$/],
  ["day", /^(?:d|days?|tag(?:en?)?)$/],
  ["week", /^(?:w|weeks?|wochen?)$/],
  ["month", /^(?:months?|monat(?:en?)?)$/],
  ["year", /^(?:y|years?|jahr(?:en?)?)$/],
] as const;
const MONTHS = `jan|january|januar|jänner feb|february|februar mar|march|mär|märz|maerz|mrz apr|april may|mai
  jun|june|juni jul|july|juli aug|august sep|sept|september oct|october|okt|oktober nov|november
  dec|december|dez|dezember`.split(/\s+/);
/** Hours past 24 lie in the next day. */
const DAY_PARTS = [
  [/^(?:morning|morgen|früh|vormittag)$/, 0, 12],
  [/^(?:afternoon|nachmittag)$/, 12, 18],
  [/^(?:evening|abend)$/, 18, 24],
  [/^(?:night|nacht)$/, 18, 30],
] as const;

/** The stretch of time that an English or German phrase names, looking back from now. */
export function parsePeriod(given: string, present: Present): E.Either<Problem, Period> {
  const refuse = (reason: string) => E.left(problem("INVALID_OPTION", `period: ${showValue(given)} ${reason}.`));
  const text =
    given.length > MOST_CHARS
      ? ""
      : given
          .normalize()
          .toLowerCase()
          .replace(/[\s_]+/g, " ")
          .trim();
  const today = present.zone.dayOf(present.now);
  const unclear = present.findDates(text, today).find(({ lacks }) => lacks === "order");
  if (unclear) return refuse(`can mean ${unclear.readings.map(showDay).join(" or ")}: pass one of these`);
  const period = readRange(spelledOut(text.replace(/(?<!\d\.\d\d?)[.?!]$/, "")), { ...present, today, latest: today });
  if (!period) return refuse(`is not understood. Pass a period such as ${EXAMPLES}`);
  return period.start < period.end ? E.right(period) : refuse("ends before it starts");
}

export const periodOf = ({ first, last }: Days, zone: Zone): Period => ({
  start: zone.startOf(first),
  end: zone.startOf(last + 1),
});

/** "March 3-9" and "3. bis 9. März", with the month at both ends. */
const spelledOut = (text: string): string =>
  text
    .replace(/(\p{L}{3,}) (\d\d?) ?(?:-|–|to) ?(\d\d?)(,? \d{4})?$/u, "$1 $2$4 to $1 $3$4")
    .replace(/(?<![\d.-])(\d\d?\.?) ?(?:-|–|to|bis zum|bis) ?(\d\d?\.?) (\p{L}{3,}(?: \d{4})?)$/u, "$1 $3 to $2 $3");

const readRange: Reader = (text, reading) => {
  const { zone, today } = reading;
  const [, since] = /^(?:since|seit|ab) (.+)$/.exec(text) ?? [];
  if (since) {
    const from = readEnd(since, reading);
    return from && { start: from.start, end: zone.startOf(today + 1) };
  }
  const [, from, to] =
    /^(?:between|zwischen) (.+) (?:and|und) (.+)$/.exec(text) ??
    /^(?:vo[mn] )?(.+?)(?: (?:to|until|through|bis zum|bis|-) | ?(?:\.\.|–) ?)(.+)$/.exec(text) ??
    [];
  if (!from || !to) return readOne(text, reading);
  const last = readEnd(to, reading);
  const first = last && readEnd(from, { ...reading, latest: zone.dayOf(last.end - 1) });
  return first && last && { start: first.start, end: last.end };
};

/** One end of a range, which may also be an ISO time. Without an offset, that is in the zone. */
const readEnd: Reader = (text, reading) => {
  const [, date = "", hour, minute, offset] = ISO_TIME.exec(text.replace(LEAD, "")) ?? [];
  if (!hour) return readOne(text, reading);
  const day = dayIn(date, reading);
  const local = day === undefined ? undefined : reading.zone.startOf(day, Number(hour)) + Number(minute) * 60_000;
  const at = offset ? parseTime(text.replace(LEAD, ""), reading.now, "start") : local;
  return at === undefined ? undefined : { start: at, end: at + 60_000 };
};

function readOne(text: string, reading: Reading): Period | undefined {
  for (const read of [readRolling, readRelative, readNamed, readDayPart, readDay]) {
    const period = read(text.replace(LEAD, ""), reading);
    if (period) return period;
  }
  return undefined;
}

const unitOf = (word = "") => UNITS.find(([, spelling]) => spelling.test(word))?.[0];
const countOf = (word = "a") => (/^\d/.test(word) ? Number(word) : /^an?$/.test(word) ? 1 : numberWord(word));

/** "7d", "last 6h", "past week", "letzte drei Tage". Days are whole, and today is one of them. */
const readRolling: Reader = (text, { now, zone, today }) => {
  const [, lead, digits, word, name] =
    /^(?:(last|past|letzten?|vergangenen?) )?(?:(\d{1,4}) ?|(\S+) )?(\p{L}+)$/u.exec(text) ?? [];
  const [count, unit] = [countOf(digits ?? word), unitOf(name)];
  if (!count || !unit) return undefined;
  if (unit === "minute" || unit === "hour") return { start: now - count * MILLISECONDS[unit], end: now + 1 };
  if (!digits && !word && lead !== "past") return undefined;
  const before =
    unit === "day" || unit === "week"
      ? today - count * (unit === "week" ? 7 : 1)
      : addMonths(today, -count * (unit === "year" ? 12 : 1));
  return periodOf({ first: before + 1, last: today }, zone);
};

/** "week", "last month", "vorletzte Woche", "two weeks ago", "last weekend": whole units of the calendar. */
const readRelative: Reader = (text, { now, zone, today }) => {
  if (text === "now" || text === "jetzt") return { start: now, end: now + 1 };
  const ago = /^(\S+) (\S+) ago$/.exec(text) ?? /^vor (\S+) (\S+)$/.exec(text);
  const [, current, previous, second, name, beforeLast] =
    /^(?:(this|current|diese[mnrs]?) |(last|previous|(?:letzte|vorige|vergangene)[mnrs]?) |(vorletzte[mnrs]?) )?(\S+)( before last)?$/.exec(
      text,
    ) ?? [];
  const back = ago ? countOf(ago[1]) : second || beforeLast ? 2 : previous ? 1 : 0;
  if (back === undefined || !(back < 10_000)) return undefined;
  if (name === "weekend" || name === "wochenende") {
    const { last } = unitAround("week", today, -(back || (weekdayOf(today) < 5 && !current ? 1 : 0)));
    return periodOf({ first: last - 1, last }, zone);
  }
  const unit = unitOf(ago ? ago[2] : name);
  if (unit !== "minute" && unit !== "hour") return unit && periodOf(unitAround(unit, today, -back), zone);
  // Nobody means the very instant, so this is the unit before it and the one after.
  return { start: now - (back + 1) * MILLISECONDS[unit], end: now - (back - 1) * MILLISECONDS[unit] };
};

/** "March", "März 2024", "2025-03", "2024". */
const readNamed: Reader = (text, { zone, latest }) => {
  const whole = (unit: CalendarUnit, day: Day | undefined) =>
    day === undefined ? undefined : periodOf(unitAround(unit, day), zone);
  const [, isoYear, isoMonth] = /^(\d{4})(?:-(\d\d))?$/.exec(text) ?? [];
  if (isoYear) return whole(isoMonth ? "month" : "year", dayFrom(Number(isoYear), Number(isoMonth ?? 1), 1));
  const [, previous, name = "", year] = /^(last |letzte[mnr] )?(\p{L}+)\.?(?:,? (\d{4}))?$/u.exec(text) ?? [];
  const month = MONTHS.findIndex((names) => names.split("|").includes(name)) + 1;
  const current = fieldsOf(latest);
  const isAhead = month > current.month || (month === current.month && previous !== undefined);
  return whole("month", dayFrom(year ? Number(year) : current.year - Number(isAhead), month, 1));
};

/** "this morning", "last night", "gestern Abend". */
const readDayPart: Reader = (text, reading) => {
  const [, which = "", part = ""] = /^(.+) (\S+)$/.exec(text) ?? [];
  const [, from, to] = DAY_PARTS.find(([spelling]) => spelling.test(part)) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const { zone, today } = reading;
  const day = which === "this" ? today : /^(?:last|letzte)$/.test(which) ? today - 1 : dayIn(which, reading);
  if (day === undefined) return undefined;
  return { start: zone.startOf(day, from), end: zone.startOf(day + Math.floor(to / 24), to % 24) };
};

const readDay: Reader = (text, reading) => {
  const day = dayIn(text, reading);
  return day === undefined ? undefined : periodOf({ first: day, last: day }, reading.zone);
};

/** All of the text has to be the date, or "before Monday" would be read as Monday. */
function dayIn(text: string, { findDates, today, latest }: Reading): Day | undefined {
  const find = (day: Day) => findDates(text, day).find((mention) => mention.text.length === text.length);
  const mention = find(today);
  if (!mention?.lacks) return mention?.readings[0];
  const readings = find(latest)?.readings ?? [];
  return readings.findLast((day) => day <= latest) ?? readings[0];
}
