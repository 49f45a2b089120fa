import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { brief, createEngine } from "../../../dist/index.js";
import { inNewProcess, peakResident, report, resident, timed } from "../support/measure.mjs";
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
  const megabytes = (peakResident() - before) / 1e6;
  // The second run is the one to time, or compiling would flatter the ratio.
  const messages = stretch(sample, 0, Number(size));
  resident();
  console.log(JSON.stringify({ megabytes, milliseconds: await timed(() => JOBS[job](messages)) }));
} else {
  for (const name of Object.keys(JOBS)) {
    const [large, usual] = sizes.map((count) => inNewProcess(name, count));
    report(`${name} of ten times the input, time`, [large.milliseconds, usual.milliseconds], "ms", 12);
    report("  peak memory", [large.megabytes, usual.megabytes], "MB", 12);
  }
}
