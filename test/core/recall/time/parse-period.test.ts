import fc from "fast-check";
import { expect, it } from "vitest";
import { loadDateFinder } from "../../../../adapters/time/load-date-finder.js";
import { loadZone } from "../../../../adapters/time/load-zone.js";
import { showDays, unitAround } from "../../../../core/recall/time/calendar.js";
import { parsePeriod, periodOf } from "../../../../core/recall/time/parse-period.js";

const findDates = await loadDateFinder();
const zone = await loadZone("Europe/Berlin");
// A Wednesday, and still Tuesday in UTC. The clocks went forward on the Sunday before.
const present = { now: Date.parse("2025-04-02T00:30:00+02:00"), zone, findDates };

it.each([
  ["today|heute|Today.|1d", "2025-04-02"],
  ["yesterday|Gestern|a day ago", "2025-04-01"],
  ["vorgestern|the day before yesterday|two days ago|vor 2 Tagen|Monday|am Montag|last Monday", "2025-03-31"],
  ["last Wednesday|letzten Mittwoch", "2025-03-26"],
  ["Wednesday|Mittwoch", "2025-04-02"],
  ["Thursday|on Thursday|Donnerstag", "2025-03-27"],
  ["7d|last 7 days|past week|in den letzten sieben Tagen|the last seven days|1w", "2025-03-27 to 2025-04-02"],
  ["week|this week|diese Woche", "2025-03-31 to 2025-04-06"],
  ["last week|letzte Woche|vergangene Woche|in der letzten Woche|a week ago", "2025-03-24 to 2025-03-30"],
  ["vorletzte Woche|the week before last|2 weeks ago|vor zwei Wochen", "2025-03-17 to 2025-03-23"],
  ["last weekend|letztes Wochenende|am Wochenende", "2025-03-29 to 2025-03-30"],
  ["month|this month|April|diesen Monat", "2025-04"],
  ["last month|im März|im Ma\u0308rz|in March|March 2025|2025-03|letzten Monat", "2025-03"],
  ["im Mai|May|Mai 2024", "2024-05"],
  ["last year|2024|letztes Jahr", "2024-01-01 to 2024-12-31"],
  ["since Monday|seit Montag|seit vorgestern|since 31 March", "2025-03-31 to 2025-04-02"],
  ["seit letzter Woche|since last week", "2025-03-24 to 2025-04-02"],
  ["date:2025-03-04|2025-03-04|4.3.2025|04.03.25|4.3.|am 4. März|March 4th|4 March 2025", "2025-03-04"],
  ["December 24|24. Dezember|24/12/2024|12/24/2024", "2024-12-24"],
  ["from Monday to Friday|von Montag bis Freitag|2025-03-24..2025-03-28", "2025-03-24 to 2025-03-28"],
  ["between March 3 and March 9|vom 3. bis 9. März|March 3-9|3.3. - 9.3.", "2025-03-03 to 2025-03-09"],
  ["November to February", "2024-11-01 to 2025-02-28"],
])("reads %s", (spellings, days) => {
  for (const text of spellings.split("|")) {
    const { right, left } = parsePeriod(text, present);
    const read = right && showDays({ first: zone.dayOf(right.start), last: zone.dayOf(right.end - 1) });
    expect([text, read ?? left.message]).toEqual([text, days]);
  }
});

it.each([
  ["last 6h", "2025-04-01T18:30:00+02:00", "2025-04-02T00:30:00+02:00"],
  ["letzte Stunde", "2025-04-01T23:30:00+02:00", "2025-04-02T00:30:00+02:00"],
  ["last 72 hours", "2025-03-29T23:30:00+01:00", "2025-04-02T00:30:00+02:00"],
  ["gestern Abend", "2025-04-01T18:00:00+02:00", "2025-04-02T00:00:00+02:00"],
  ["2025-03-30T09:15 to 2025-03-30T10:00:00Z", "2025-03-30T09:15:00+02:00", "2025-03-30T12:01:00+02:00"],
  ["last night", "2025-04-01T18:00:00+02:00", "2025-04-02T06:00:00+02:00"],
  ["heute Morgen", "2025-04-02T00:00:00+02:00", "2025-04-02T12:00:00+02:00"],
])("reads the hours of %s", (text, start, end) => {
  const { right } = parsePeriod(text, present);
  expect([zone.show(right.start), zone.show(right.end)]).toEqual([start, end]);
});

it.each([
  ["Europe/Berlin", "2025-03-30", 23],
  ["Europe/Berlin", "2024-10-27", 25],
  ["America/Santiago", "2024-09-08", 23],
  ["America/Havana", "2024-11-03", 25],
  ["Australia/Lord_Howe", "2024-10-06", 23.5],
])("in %s, %s has %d hours", async (name, day, hours) => {
  const { right } = parsePeriod(day, { ...present, zone: await loadZone(name) });
  expect((right.end - right.start) / 3_600_000).toBe(hours);
});

it.each([
  ["03/04/2025", "2025-03-04 or 2025-04-03"],
  ["date:2025-02-30", "not understood"],
  ["before Monday", "not understood"],
  ["0d", "not understood"],
  ["2025-03-09 to 2025-03-01", "ends before it starts"],
  ["a ".repeat(4_000), "not understood"],
])("refuses %s", (text, reason) => {
  expect(parsePeriod(text, present).left.message).toContain(reason);
});

it("reads back every period that a reply names", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 25_000 }), fc.constantFrom("day", "week", "month"), (day, unit) => {
      const days = unitAround(unit, day);
      expect(parsePeriod(showDays(days), present).right).toEqual(periodOf(days, zone));
    }),
  );
});
