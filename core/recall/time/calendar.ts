/** A date with no time or zone: the number of days since 1970-01-01. */
export type Day = number;

/** Both ends are included. */
export interface Days {
  readonly first: Day;
  readonly last: Day;
}

export type CalendarUnit = "day" | "week" | "month" | "year";

/** Ties days to instants, which are Unix milliseconds. Days need not have 24 hours. */
export interface Zone {
  readonly name: string;
  dayOf(at: number): Day;
  /** The first instant of a day, or of one of its hours. */
  startOf(day: Day, hour?: number): number;
  /** ISO 8601 with the zone's offset, to the second. */
  show(at: number): string;
}

const DAY_MS = 86_400_000;

/** Months count from 1. Values out of range carry over. */
const carried = (year: number, month: number, day: number): Day => Date.UTC(year, month - 1, day) / DAY_MS;

export function fieldsOf(day: Day): { year: number; month: number; day: number } {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Undefined if there is no such date. */
export function dayFrom(year: number, month: number, day: number): Day | undefined {
  const found = carried(year, month, day);
  const fields = fieldsOf(found);
  return fields.year === year && fields.month === month && fields.day === day ? found : undefined;
}

export const showDay = (day: Day): string => new Date(day * DAY_MS).toISOString().slice(0, -14);

/** 0 for Monday. */
export const weekdayOf = (day: Day): number => (((day + 3) % 7) + 7) % 7;

/** The day, week (from Monday), month or year that holds `day`, or the one `shift` of them later. */
export function unitAround(unit: CalendarUnit, day: Day, shift = 0): Days {
  if (unit === "day") return { first: day + shift, last: day + shift };
  const monday = day - weekdayOf(day) + 7 * shift;
  if (unit === "week") return { first: monday, last: monday + 6 };
  const { year, month } = fieldsOf(day);
  if (unit === "month") return { first: carried(year, month + shift, 1), last: carried(year, month + shift + 1, 0) };
  return { first: carried(year + shift, 1, 1), last: carried(year + shift, 12, 31) };
}

/** The same day of another month, or that month's last. */
export function addMonths(day: Day, months: number): Day {
  const { first, last } = unitAround("month", day, months);
  return Math.min(last, first + fieldsOf(day).day - 1);
}

/** In a spelling that `parsePeriod` reads. */
export function showDays({ first, last }: Days): string {
  const month = unitAround("month", first);
  if (first === month.first && last === month.last) return showDay(first).slice(0, -3);
  return first === last ? showDay(first) : `${showDay(first)} to ${showDay(last)}`;
}
