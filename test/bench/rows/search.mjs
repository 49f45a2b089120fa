import assert from "node:assert";
import { largeCopy } from "../support/large-stores.mjs";
import { figure, median, report, sideBySide } from "../support/measure.mjs";
import { readSample, run } from "../support/sample.mjs";
import { seeded } from "../support/seeded.mjs";
import { openEngine, openFts5 } from "../support/stores.mjs";

// Two to five words in a row from what users and models said. Short words are left out, since only one side skips them.
const random = seeded(2);
const below = (count) => Math.floor(random() * count);
const said = readSample()
  .flat()
  .filter(({ role }) => role !== "tool")
  .map(({ content }) => content?.match(/\b[a-z]{5,}\b/gi) ?? [])
  .filter((words) => words.length >= 5);
const queries = Array.from({ length: 201 }, () => {
  const words = said[below(said.length)];
  return words.slice(below(words.length - 4)).slice(0, 2 + below(4));
});

const [engine, fts5] = [await openEngine(await largeCopy("store")), await openFts5(await largeCopy("fts5"))];
const session = engine.session("s0");
const inputOf = (round) => queries[round];
let found = 0;
const times = await sideBySide(queries.length, [
  { inputOf, work: async (words) => (found += (await session.search(words.join(" "), { scope: "all" })).length) },
  { inputOf, work: fts5.search },
]);
assert(found > 5 * queries.length, "The searches found too little to be compared.");
await engine.close();
fts5.close();
report(`top-10 search in ${figure(run.messages)} messages / FTS5, median`, times.map(median), "ms", 1);
