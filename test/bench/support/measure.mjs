import { execFileSync } from "node:child_process";
import { run } from "./sample.mjs";

function now() {
  if (!run.cpu) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1_000;
}

/** The milliseconds that `work` takes. */
export async function timed(work) {
  const start = now();
  await work();
  return now() - start;
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Times each contestant once a round, so that all meet the same machine. `inputOf(round)` is not timed. */
export async function sideBySide(rounds, contestants) {
  const times = contestants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, { inputOf = (n) => n, work }] of contestants.entries()) {
      const input = inputOf(round);
      times[index].push(await timed(() => work(input)));
    }
  }
  return times;
}

/** Resident bytes, once garbage is gone. Buffers are freed in the background, and the second collection waits for that. */
export function resident() {
  globalThis.gc();
  globalThis.gc();
  return process.memoryUsage.rss();
}

export const peakResident = () => process.resourceUsage().maxRSS * 1_024;

/** Runs the present row again in a new process, with arguments, and returns the JSON that it prints. */
export const inNewProcess = (...args) =>
  JSON.parse(execFileSync(process.execPath, ["--expose-gc", process.argv[1], ...args], { encoding: "utf8" }));

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");

/** Prints `ours` as a multiple of `theirs`, and whether that is within the target, if there is one. */
export function report(what, [ours, theirs], unit, target) {
  const ratio = ours / theirs;
  const verdict = target === undefined ? "" : `${ratio <= target ? "within" : "OVER"} ${target}×`;
  const both = `${figure(ours)} / ${figure(theirs)} ${unit}`;
  console.log(`${what.padEnd(66)}${`${figure(ratio)}×`.padStart(8)}  ${verdict.padEnd(12)}${both}`);
}
