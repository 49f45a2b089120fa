import { type Day, dayFrom, fieldsOf, type Zone } from "../../core/recall/time/calendar.js";

/** Luxon is loaded on first use, so that an engine which never asks about time does not pay for it. */
export async function loadZone(name: string): Promise<Zone> {
  const { DateTime, IANAZone } = await import("luxon");
  const zone = IANAZone.create(name);

  // When clocks go back, an hour comes twice.
  const startOf = (day: Day, hour = 0) =>
    Math.min(
      ...DateTime.fromObject({ ...fieldsOf(day), hour }, { zone })
        .getPossibleOffsets()
        .map((time) => time.toMillis()),
    );

  // Asking for an offset is slow, and most messages are of the same day as the one before.
  let known = { day: 0, start: 0, end: 0 };
  return {
    name,
    startOf,
    dayOf(at) {
      if (at < known.start || at >= known.end) {
        const time = DateTime.fromMillis(at, { zone });
        const day = dayFrom(time.year, time.month, time.day) ?? 0;
        known = { day, start: startOf(day), end: startOf(day + 1) };
      }
      return known.day;
    },
    show: (at) =>
      DateTime.fromMillis(Math.floor(at / 1_000) * 1_000, { zone }).toISO({ suppressMilliseconds: true }) ?? "unknown",
  };
}
