import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { brief, createEngine } from "../../../dist/index.js";
import { inNewProcess, median, peakResident, report, resident, sideBySide } from "../support/measure.mjs";
import { readSample, run, stretch } from "../support/sample.mjs";
import { fillStore } from "../support/stores.mjs";

const JOBS = {
  brief: (messages) => brief(messages),
  import: (messages) => fillStore(join(run.folder, `${randomUUID()}.db`), [messages]),
  async compaction(messages) {
    const engine = await createEngine({ contextWindow: 200_000 });
    await engine.session("s").compact(messages);
    await engine.close();
  },
};

// The usual size is the whole sample as one session, so that ten times the input is the same kind of input.
const sample = readSample().flat();
const sizes = [10 * sample.length, sample.length];

const [job, size] = process.argv.slice(2);
if (job) {
  const before = resident();
  await JOBS[job](stretch(sample, 0, Number(size)));
  console.log(peakResident() - before);
} else {
  const peaks = Object.keys(JOBS).map((name) => sizes.map((count) => inNewProcess(name, count) / 1e6));
  for (const [index, [name, work]] of Object.entries(JOBS).entries()) {
    await work(stretch(sample, 0, sample.length));
    const contestants = sizes.map((count) => ({ inputOf: () => stretch(sample, 0, count), work }));
    report(`${name} of ten times the input, time`, (await sideBySide(3, contestants)).map(median), "ms", 12);
    report("  peak memory", peaks[index], "MB", 12);
  }
}
