import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";

// Each script asserts for itself, in a process with a cap on its heap and a generous one on its time.
const CAP_MS = 240_000;

async function runCapped(script, heapMegabytes, ...args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const flags = [`--max-old-space-size=${heapMegabytes}`, "--expose-gc"];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, path, ...args], { timeout: CAP_MS }).catch(
    (error) =>
      expect.fail(`${script} ended with ${error.signal ?? error.code} after:\n${error.stdout}\n${error.stderr}`),
  );
  return stdout.trim().split("\n").at(-1);
}

describe.concurrent("limits", () => {
  test.for([
    ["a single line of 20 MB passes through everything", "hard-texts.mjs", 768, "20000000", "all in one"],
    ["long runs, encoded data and near-matches pass through everything", "hard-texts.mjs", 256, "150000"],
    ["long histories with many edits, repeats and branches keep their numbers", "hard-histories.mjs", 512],
    ["input past a limit is refused, and the session goes on", "refusals.mjs", 256],
    ["an engine's heap does not grow with its 10,000 sessions", "many-sessions.mjs", 128],
  ])("%s", async ([, script, heapMegabytes, ...args], { expect }) => {
    expect(await runCapped(script, heapMegabytes, ...args)).toBe("done");
  });
});
