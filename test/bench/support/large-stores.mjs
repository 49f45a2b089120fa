import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { manySessions, readSample, run } from "./sample.mjs";
import { fillFts5, fillStore } from "./stores.mjs";

/** Where the import row leaves what it wrote, for the rows after it. */
export const largePaths = { store: join(run.folder, "large.db"), fts5: join(run.folder, "large-fts5.db") };

/** The path of a copy of one of the large stores, which is filled first if no row has done so. */
export async function largeCopy(kind) {
  const [path, fill] = [largePaths[kind], kind === "store" ? fillStore : fillFts5];
  if (!existsSync(path)) await fill(path, manySessions(readSample().flat(), run.messages));
  copyFileSync(path, `${path}.copy`);
  return `${path}.copy`;
}
