import { expect, test } from "vitest";
import { dayFrom } from "../../../../core/recall/time/calendar.js";
import { findNumericDates } from "../../../../core/recall/time/date-mention.js";

test("reads Chinese and Japanese dates, with and without a year", () => {
  const readings = (text) => findNumericDates(text, dayFrom(2025, 3, 23)).map((mention) => mention.readings);
  expect(readings("我2024年3月4日去了医院。")).toEqual([[dayFrom(2024, 3, 4)]]);
  expect(readings("3月4号")).toEqual([[dayFrom(2025, 3, 4), dayFrom(2026, 3, 4)]]);
});
