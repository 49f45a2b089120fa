import { loadZone } from "../../../adapters/time/load-zone.js";
import { parseTime } from "../../../core/recall/parse-time.js";
import type { Zone } from "../../../core/recall/time/calendar.js";
import type { Runtime } from "../../engine/runtime.js";

const HOUR = 3_600_000;
const WITHOUT_OFFSET = /^\s*\d{4}-\d\d-\d\d([T ][\d:.]+)?\s*$/i;

export interface Clock {
  /** Unix milliseconds. */
  readonly now: number;
  /** Default: UTC, which needs no library. */
  readonly zone?: Zone | undefined;
}

/** A clock to read `values` by. The engine's zone is loaded only if one of them needs it. */
export async function clockFor({ settings: { timeZone }, now }: Runtime, values: readonly unknown[]): Promise<Clock> {
  const isZoned = timeZone !== "UTC" && values.some((value) => typeof value === "string" && WITHOUT_OFFSET.test(value));
  return { zone: isZoned ? await loadZone(timeZone) : undefined, now: now() };
}

/** As `parseTime`, but a date or time that names no offset is one in the clock's zone. */
export function readTime(given: string | undefined, { now, zone }: Clock, edge: "start" | "end"): number | undefined {
  const at = parseTime(given, now, edge);
  const local = WITHOUT_OFFSET.exec(given ?? "");
  if (at === undefined || !zone || !local) return at;
  const hours = Math.floor(at / HOUR);
  const day = Math.floor(hours / 24);
  if (local[1]) return zone.startOf(day, hours - 24 * day) + (at - hours * HOUR);
  return edge === "start" ? zone.startOf(day) : zone.startOf(day + 1) - 1;
}
