import assert from "node:assert/strict";

/**
 * Names a step before it starts, so that a process that hits a cap shows where. A step may take `capSeconds` of CPU time,
 * which is dozens of times what it needs, and less than quadratic work would.
 */
export async function step(name, capSeconds, work) {
  process.stdout.write(`${name}: `);
  const start = process.cpuUsage();
  const result = await work();
  const milliseconds = Math.round(process.cpuUsage(start).user / 1_000);
  console.log(`${milliseconds} ms`);
  assert(milliseconds < capSeconds * 1_000, `${name} took more than ${capSeconds} s.`);
  return result;
}
