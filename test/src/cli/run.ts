import { fileStore } from "../../../adapters/storage/file-store.js";
import { runCommandLine } from "../../../src/cli/run-command-line.js";
import { createEngine } from "../../../src/entries/index.js";
import { scratch } from "../../support/recordings.js";

/** Runs a command in this process. */
export async function run(args, { input = "", ...host } = {}) {
  let [out, err] = ["", ""];
  const code = await runCommandLine(args, {
    env: {},
    isInteractive: false,
    readInput: async () => Buffer.from(input),
    async writeOutput(text) {
      out += text;
    },
    writeError(text) {
      err += text;
    },
    ...host,
  });
  return { code, out, err };
}

/** A scratch folder with an archive's path: `cli` runs a command on it, and `agent` writes to it as a program would. */
export function workspace() {
  const folder = scratch();
  const db = folder.path("archive.db");
  async function agent(work, options = {}) {
    const engine = await createEngine({ store: fileStore(db), contextWindow: 100_000, ...options });
    return Promise.resolve(work(engine)).finally(() => engine.close());
  }
  const cli = (command, ...args) => run([command, "--db", db, ...args]);
  const json = async (...args) => JSON.parse((await cli(...args, "--json")).out);
  return { ...folder, db, agent, cli, json };
}
