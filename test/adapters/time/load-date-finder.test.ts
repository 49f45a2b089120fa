import { expect, it } from "vitest";
import { loadDateFinder } from "../../../adapters/time/load-date-finder.js";
import { dayFrom, showDay } from "../../../core/recall/time/calendar.js";

const findDates = await loadDateFinder();
const WEDNESDAY = dayFrom(2025, 3, 12);

it.each([
  ["We met day before yesterday|Das war vorgestern|two days ago|last Monday|am 10.03.2025", [["2025-03-10"]]],
  ["due May 27th, 2024|am 27. Mai 2024|2024-05-27T10:00:00Z|on 5/27/24", [["2024-05-27"]]],
  ["on Friday|am Freitag", [["2025-03-07", "2025-03-14"]]],
  ["on March 3|am 3.3. war es", [["2025-03-03", "2026-03-03"]]],
  ["on 03/04/2025", [["2025-03-04", "2025-04-03"]]],
  ["I moved in 2019|in May|im März|last summer|two weekends ago|a few days ago|letzte Woche|on the 14th", [[]]],
  ["2 days later|3 days before the trip|the day after Monday|March 3-9|Feb 30, 2025|31.02.2025", [[]]],
  ["Guten Morgen|we may go|for 3 days|right now|it costs 12.5. Then|3/4 of it|we sat down|at 5 pm", []],
])("reads %s", (texts, readings) => {
  for (const text of texts.split("|"))
    expect([text, findDates(text, WEDNESDAY).map((mention) => mention.readings.map(showDay))]).toEqual([
      text,
      readings,
    ]);
});
