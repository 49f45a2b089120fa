import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { fileStore } from "../../../dist/node.js";
import { newPath } from "../../adapters/storage/folders.js";
import { startWriter, turnsIn, wholeTurns } from "./processes.js";

test("readers beside a busy writer see every acknowledged turn, whole", { timeout: 120_000 }, async () => {
  const path = newPath();
  const writer = startWriter("endless", path);
  await writer.nextLine();
  let acknowledged = Number(await writer.nextLine());
  writer.lines.on("line", (line) => {
    acknowledged = Number(line);
  });
  const reader = await fileStore(path, { readOnly: true }).open();
  for (let look = 0; acknowledged < 600; look++) {
    const known = acknowledged;
    const seen = await (look % 5 > 0 ? wholeTurns(reader) : turnsIn(path, { readOnly: true }));
    expect(seen).toBeGreaterThanOrEqual(known);
    await sleep(1);
  }
  expect(await writer.kill()).toBe("SIGKILL");
});

test("of several processes that find a stale lock together, one gets the store", async () => {
  const path = newPath();
  const writers = [1, 2, 3, 4].map(() => startWriter("obedient", path));
  while (writers.length > 0) {
    const answers = await Promise.all(writers.map(({ ask }) => ask("open")));
    expect(answers.toSorted()).toEqual([...Array(writers.length - 1).fill("STORE_LOCKED"), "ok"]);
    const [winner] = writers.splice(answers.indexOf("ok"), 1);
    expect(await winner.ask("append")).toBe("ok");
    await winner.kill();
  }
  expect(await turnsIn(path)).toBe(4);
});

test.skipIf(process.platform === "win32")("a suspended writer keeps its lock", async () => {
  const path = newPath();
  const writer = startWriter("obedient", path);
  await writer.ask("open");
  writer.child.kill("SIGSTOP");
  await expect(fileStore(path).open()).rejects.toThrow(`process ${writer.child.pid}`);
});

test("a process that forgets to close exits, and has lost nothing", async () => {
  const path = newPath();
  const writer = startWriter("obedient", path);
  for (const command of ["open", "append", "append"]) await writer.ask(command);
  writer.child.stdin.end();
  expect(await writer.ended).toBe(0);
  expect(await turnsIn(path)).toBe(2);
});
