import type { Header } from "../../session/log.js";
import { type Day, type Days, unitAround, type Zone } from "./calendar.js";
import type { Period } from "./parse-period.js";

export const levels = ["day", "week", "month"] as const;
export type Level = (typeof levels)[number];

/** A week of days still reads well; more are summed up by a coarser level. */
const MOST_STRETCHES = 7;

/** The messages of one session on one day. */
export interface ActiveDay {
  readonly day: Day;
  readonly ids: readonly number[];
}

/** What one rollup covers: a day, week or month of the calendar, and those of its days that are asked for. */
export interface Stretch extends Days {
  readonly level: Level;
  /** Oldest first. */
  readonly days: readonly ActiveDay[];
}

/** System prompts are not events. */
export const happenedIn = ({ role, at }: Header, { start, end }: Period): boolean =>
  role !== "system" && start <= at && at < end;

/** Oldest first. Imported messages need not be in order of time. */
export function activeDays(headers: readonly Header[], period: Period, zone: Zone): ActiveDay[] {
  const days = new Map<Day, number[]>();
  for (const [index, header] of headers.entries()) {
    if (!happenedIn(header, period)) continue;
    const day = zone.dayOf(header.at);
    const ids = days.get(day) ?? [];
    days.set(day, ids);
    ids.push(index + 1);
  }
  return Array.from(days, ([day, ids]) => ({ day, ids })).sort((a, b) => a.day - b.day);
}

/** `days` are oldest first, and so is the result. */
export function stretchesOf(days: readonly ActiveDay[], level: Level): Stretch[] {
  const stretches: (Stretch & { days: ActiveDay[] })[] = [];
  for (const active of days) {
    const open = stretches.at(-1);
    if (open && active.day <= open.last) open.days.push(active);
    else stretches.push({ ...unitAround(level, active.day), level, days: [active] });
  }
  return stretches;
}

/** The finest level at which these days make a short list. */
export const levelFor = (days: readonly ActiveDay[]): Level =>
  levels.find((level) => new Set(days.map(({ day }) => unitAround(level, day).first)).size <= MOST_STRETCHES) ??
  "month";

export const idsOf = ({ days }: Stretch): number[] => days.flatMap(({ ids }) => ids).sort((a, b) => a - b);
