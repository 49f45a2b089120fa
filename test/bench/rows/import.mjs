import { largePaths } from "../support/large-stores.mjs";
import { figure, report, resident, timed } from "../support/measure.mjs";
import { manySessions, readSample, run } from "../support/sample.mjs";
import { fillFts5, fillStore } from "../support/stores.mjs";

const sessions = manySessions(readSample().flat(), run.messages);
const seconds = [];
for (const [fill, path] of [
  [fillStore, largePaths.store],
  [fillFts5, largePaths.fts5],
]) {
  resident();
  seconds.push((await timed(() => fill(path, sessions))) / 1_000);
}
report(`durable import of ${figure(run.messages)} messages / FTS5`, seconds, "s", 4);
