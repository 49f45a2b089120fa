import { largeCopy } from "../support/large-stores.mjs";
import { figure, inNewProcess, peakResident, report, resident, sum } from "../support/measure.mjs";
import { exchange, manySessions, readSample, run } from "../support/sample.mjs";
import { openEngine } from "../support/stores.mjs";

const [path] = process.argv.slice(2);
if (path) {
  const before = resident();
  const engine = await openEngine(path);
  const session = engine.session("new");
  await session.prepare(exchange(0));
  await session.search("the tests pass", { scope: "all" });
  const open = resident() - before;
  await engine.close();
  console.log(JSON.stringify({ open, peak: peakResident() - before }));
} else {
  const { open, peak } = inNewProcess(await largeCopy("store"));
  const json = sum(
    manySessions(readSample().flat(), run.messages).map((each) => Buffer.byteLength(JSON.stringify(each))),
  );
  report(`memory with ${figure(run.messages)} messages open / their JSON`, [open / 1e6, json / 1e6], "MB", 3);
  report("  at its peak, while a snapshot is written", [peak / 1e6, json / 1e6], "MB");
}
