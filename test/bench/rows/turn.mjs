import { createEngine } from "../../../dist/index.js";
import { median, report, sideBySide } from "../support/measure.mjs";
import { exchange, fresh, readSample } from "../support/sample.mjs";

const history = readSample().flat();
const engine = await createEngine({ contextWindow: 200_000 });
const session = engine.session("turn");
await session.prepare(history);

function grown(round) {
  history.push(...exchange(round));
  return fresh(history);
}
const times = await sideBySide(41, [
  { inputOf: grown, work: (input) => session.prepare(input) },
  { inputOf: () => fresh(history), work: JSON.stringify },
]);
await engine.close();
report("ordinary turn / JSON.stringify of its history", times.map(median), "ms", 0.5);
