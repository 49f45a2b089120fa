const HOUR = 3_600_000;
const UNITS: Readonly<Record<string, number>> = { m: HOUR / 60, h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_MILLISECONDS = 1e11;
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(\.\d{1,9})?)? ?(?:Z|([+-])(\d\d):?(\d\d)?)?)?$/i;

/**
 * Unix milliseconds for Unix seconds or milliseconds, an age (`24h`, `7d`) or ISO 8601, in UTC unless it names an offset.
 * A date alone stands for the `edge` of that day.
 */
export function parseTime(value: unknown, now: number, edge: "start" | "end"): number | undefined {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  if (/^\d{5,16}(?:\.\d+)?$/.test(text))
    return Math.round(Number(text) * (Number(text) < FIRST_MILLISECONDS ? 1_000 : 1));
  const [, count, unit = ""] = /^(\d{1,6}) ?([mhdw])$/.exec(text) ?? [];
  if (count) return now - Number(count) * (UNITS[unit] ?? 0);

  const match = ISO.exec(text);
  if (!match) return undefined;
  const field = (group: number) => Number(match[group] ?? 0);
  const day = Date.UTC(field(1), field(2) - 1, field(3));
  const exists = field(2) >= 1 && field(2) <= 12 && field(3) >= 1 && day < Date.UTC(field(1), field(2), 1);
  if (!exists || field(4) > 24 || field(5) > 59 || field(6) > 60) return undefined;
  if (match[4] === undefined) return edge === "end" ? day + 24 * HOUR - 1 : day;
  const offset = (match[8] === "-" ? -1 : 1) * (field(9) * 60 + field(10));
  return day + (field(4) * 60 + field(5) - offset) * 60_000 + Math.round((field(6) + field(7)) * 1_000);
}
