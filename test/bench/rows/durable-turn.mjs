import { join } from "node:path";
import { largeCopy } from "../support/large-stores.mjs";
import { figure, median, report, sideBySide, sum } from "../support/measure.mjs";
import { exchange, readSample, run, stretch } from "../support/sample.mjs";
import { fillStore, openEngine } from "../support/stores.mjs";

const TURNS = 501;

// Both stores hold the same first session, and the turns continue it.
const sample = readSample().flat();
const small = join(run.folder, "small.db");
await fillStore(small, [stretch(sample, 0, 1_000)]);

const engines = [await openEngine(await largeCopy("store")), await openEngine(small)];
const contestants = [];
for (const engine of engines) {
  const [session, history] = [engine.session("s0"), stretch(sample, 0, 1_000)];
  await session.prepare(history);
  contestants.push({ inputOf: (round) => history.push(...exchange(round)), work: () => session.prepare(history) });
}
const times = await sideBySide(TURNS, contestants);
for (const engine of engines) await engine.close();

report(`durable turn in ${figure(run.messages)} messages / in 1,000, median`, times.map(median), "ms", 2);
const means = times.map((each) => sum(each) / TURNS);
report("  mean", means, "ms", 2);
