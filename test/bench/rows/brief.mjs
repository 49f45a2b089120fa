import { brief } from "../../../dist/index.js";
import { median, report, sideBySide } from "../support/measure.mjs";
import { fresh, readSample } from "../support/sample.mjs";

const totals = [0, 0];
for (const messages of readSample()) {
  const inputOf = () => fresh(messages);
  const times = await sideBySide(9, [
    { inputOf, work: (input) => brief(input, { maxTokens: 2_000 }) },
    { inputOf, work: fresh },
  ]);
  for (const side of [0, 1]) totals[side] += median(times[side]);
}
report("brief / JSON round trip", totals, "ms", 5);
