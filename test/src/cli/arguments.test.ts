import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { version } from "../../../package.json";
import { commands } from "../../../src/cli/commands/index.js";
import { OutputClosed, Terminal } from "../../../src/cli/terminal.js";
import { chat, jsonLines } from "../../support/recordings.js";
import { run, workspace } from "./run.js";

test("the help and the manual name every command and option", async () => {
  const manual = readFileSync(new URL("../../../docs/cli.md", import.meta.url), "utf8");
  const overview = await run(["--help"]);
  for (const { name, options } of commands) {
    expect(overview.out).toContain(`  ${name} `);
    expect(manual).toContain(`\`${name}`);
    const { out } = await run([name, "-h"]);
    for (const page of [out, manual]) for (const option of Object.keys(options)) expect(page).toContain(`--${option}`);
  }
  expect(await run(["--version"])).toEqual({ code: 0, out: `${version}\n`, err: "" });
});

test.each([
  [[], "a command is missing"],
  [["serach"], "Did you mean search?"],
  [["compact"], "FILE is missing"],
  [["compact", "a", "b"], '"b" is one argument too many'],
  [["compact", "a", "--max-token", "5"], "Did you mean --max-tokens?"],
  [["compact", "a", "--max-tokens", "2k"], '--max-tokens: expected a whole number of at least 1, got "2k"'],
  [["compact", "a", "--focus", "--json"], "--focus needs a value"],
  [["compact", "a", "--json=no"], "--json takes no value"],
  [["list"], "--db FILE"],
  [["delete", "--db", "a", "--all"], "--owner NAME"],
])("%j is a usage error", async (args, message) => {
  expect(await run(args)).toEqual({ code: 2, out: "", err: expect.stringContaining(message) });
});

test.each([["list"], ["search", "x"], ["show", "1"], ["export"], ["delete", "x"], ["pin", "1"]])(
  "%s does not create an archive",
  async (...args) => {
    const { cli, folder } = workspace();
    expect(await cli(...args)).toMatchObject({ code: 1, err: expect.stringContaining("does not exist") });
    expect(readdirSync(folder)).toEqual([]);
  },
);

test("the archive and the settings can come from the environment", async () => {
  const { put, db, cli } = workspace();
  const env = { TIDEMARK_DB: db, TIDEMARK_CONFIG: put("settings.yaml", "owner: purser\n") };
  expect((await run(["import", put("ferry.jsonl", jsonLines(chat))], { env })).out).toContain("owner purser");
  expect(await cli("list", "--config", put("bad.yaml", "ownr: x\n"))).toMatchObject({
    code: 2,
    err: expect.stringContaining("ownr"),
  });
});

test("a closed pipe is no failure, but a full disk is", async () => {
  const failing = (error) => ({ writeOutput: () => Promise.reject(error) });
  expect(await run(["--help"], failing(new OutputClosed()))).toEqual({ code: 0, out: "", err: "" });
  expect(await run(["--help"], failing(new Error("no space")))).toMatchObject({ code: 1, err: "tidemark: no space\n" });
});

test("progress shows only once work has taken a while", ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const lines = [];
  const terminal = new Terminal({ isInteractive: false, writeError: (text) => lines.push(text) });
  for (const step of ["one", "two", "three", "four"]) {
    terminal.progress(step);
    vi.advanceTimersByTime(1_000);
  }
  expect(lines).toEqual(["three\n"]);
});
