import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { fileStore } from "../../../dist/node.js";
import { newPath } from "../../adapters/storage/folders.js";
import { startWriter, turnsIn } from "./processes.js";

const lanes = 4;
const roundsPerLane = 50;

test("200 kills lose no acknowledged turn and need no clean-up", { timeout: 600_000 }, async () => {
  let midSnapshot = 0;
  const lane = async (path) => {
    await (await fileStore(path).open()).close();
    let acknowledged = 0;
    for (let round = 0; round < roundsPerLane; round++) {
      const writer = startWriter("endless", path);
      writer.lines.on("line", (line) => {
        acknowledged = Number(line) || acknowledged;
      });
      await writer.nextLine();
      // One round in five aims at the recovery from the round before.
      if (round % 5 > 0) await writer.nextLine();
      await sleep((round * 13) % (round % 5 > 0 ? 60 : 200));
      expect(await writer.kill()).toBe("SIGKILL");
      if (existsSync(`${path}.tmp`)) midSnapshot++;
      // Only a reader looks, so the next writer finds things as the kill left them.
      const stored = await turnsIn(path, { readOnly: true });
      expect([acknowledged, acknowledged + 1]).toContain(stored);
      acknowledged = stored;
    }
    expect(await turnsIn(path)).toBe(acknowledged);
    expect(readdirSync(dirname(path))).toEqual(["chats.db"]);
  };
  await Promise.all(Array.from({ length: lanes }, () => lane(newPath())));
  expect(midSnapshot).toBeGreaterThan(0);
});
