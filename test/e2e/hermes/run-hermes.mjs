import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { inspect, startProvider, workTool } from "../hosts/provider/index.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = promisify(execFile);

export const EXAMPLE = readFileSync(here("../../../examples/hosts/hermes.yaml"), "utf8");
/** The smallest window that Hermes accepts. */
export const WINDOW = 64_000;

export const tidemark = async (...args) =>
  (await run(process.execPath, [here("../../../dist/cli.js"), ...args], { maxBuffer: 1 << 26 })).stdout;

export async function useProvider(t, options) {
  const provider = await startProvider({ window: WINDOW, ...options });
  t.after(provider.close);
  return provider;
}

const configFor = (url, more) => `# Written by a test.
model:
  default: scripted
  provider: custom
  base_url: ${url}/v1
  api_key: none
  context_length: ${WINDOW}
  max_tokens: 1000
plugins:
  enabled:
  - work
# Nothing may reach for the network.
model_catalog: {enabled: false}
curator: {enabled: false}
security: {tirith_enabled: false, allow_lazy_installs: false}
auxiliary:
  title_generation: {enabled: false}
  compression: {context_length: ${WINDOW}}
${more}`;

/** A Hermes home with the work tool, and with the plugin as the install command puts it there. */
export async function makeHome(t, provider, moreConfig = "") {
  const home = mkdtempSync(join(tmpdir(), "tidemark-hermes-"));
  const work = join(home, "plugins", "work");
  const calls = Array.from({ length: 400 }, (_, index) => ({ shard: (index >> 1) + 1, replica: (index % 2) + 1 }));
  const outputs = Object.fromEntries(calls.map((call) => [`${call.shard}/${call.replica}`, inspect(call)]));
  mkdirSync(work, { recursive: true });
  cpSync(here("python/work_plugin.py"), join(work, "__init__.py"));
  writeFileSync(join(work, "plugin.yaml"), "name: work\n");
  writeFileSync(join(work, "script.json"), JSON.stringify({ tool: workTool, outputs }));
  writeFileSync(join(home, "config.yaml"), configFor(provider.url, moreConfig));
  await tidemark("hermes", "install", "--home", home);

  const env = { PATH: process.env.PATH, HOME: home, HERMES_HOME: home, PYTHONPATH: here("python") };
  const archive = ["--db", join(home, "tidemark", "archive.db")];
  const endings = [];
  t.after(async () => {
    await Promise.all(endings.map((end) => end()));
    // A child outlives its Hermes by the time that it takes to close the archive.
    const isOpen = () => readdirSync(home, { recursive: true }).some((name) => name.includes("archive.db.lock-"));
    for (let waits = 0; waits < 100 && isOpen(); waits++) await setTimeout(100);
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });

  return {
    home,
    archive,
    sessions: async () => JSON.parse(await tidemark("list", "--json", ...archive)),

    /** Runs the real `hermes` command. */
    async hermes(...args) {
      const running = run(here(".cache/venv/bin/hermes"), args, { cwd: home, env });
      running.child.stdin.end();
      return (await running).stdout;
    },

    /** Starts a Hermes process, and returns a function that calls those of drive.py. */
    drive() {
      const python = spawn(here(".cache/venv/bin/python"), [here("python/drive.py")], { cwd: home, env });
      const printed = text(python.stderr);
      const ended = once(python, "close");
      const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
      endings.push(() => python.stdin.end() && ended);
      return async (...command) => {
        python.stdin.write(`${JSON.stringify(command)}\n`);
        const { value, done } = await lines.next();
        if (done) throw new Error(`Hermes ended during ${command[0]}:\n${await printed}`);
        return JSON.parse(value);
      };
    },
  };
}
