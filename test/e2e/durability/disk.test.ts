import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { crashCopy, filesBeside, newPath } from "../../adapters/storage/folders.js";
import { startWriter, turnsIn } from "./processes.js";

// A limit on file size fails a write halfway, as a full disk does, and needs no privilege.
const setRoom = ({ child }, bytes) => execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${bytes}:`]);

test.runIf(process.platform === "linux")("a full disk rejects writes, loses nothing, and passes", async () => {
  const path = newPath();
  const writer = startWriter("obedient", path);
  await writer.ask("open");
  setRoom(writer, 20_000);
  const answers = [];
  for (let at = 0; at < 40; at++) answers.push(await writer.ask("append"));
  expect([...new Set(answers)]).toEqual(["ok", "STORE_FAILED"]);
  const written = answers.indexOf("STORE_FAILED");
  expect(await turnsIn(crashCopy(path))).toBe(written);

  expect(await writer.ask("close")).toBe("STORE_FAILED");
  expect(readdirSync(dirname(path))).toEqual(["chats.db", "chats.db.journal"]);
  expect([await writer.ask("open"), await writer.ask("append")]).toEqual(["ok", "STORE_FAILED"]);

  setRoom(writer, "unlimited");
  expect(await writer.ask("append")).toBe("ok");
  await writer.kill();
  expect(await turnsIn(path)).toBe(written + 1);
});

test.each(["", ".journal"])(
  "a flipped bit anywhere in chats.db%s is refused, and nothing is overwritten",
  async (end) => {
    const original = newPath();
    const writer = startWriter("obedient", original);
    const appends = Array(20).fill("append");
    for (const command of ["open", ...appends, "close", "open", ...appends]) await writer.ask(command);
    await writer.kill();

    const path = crashCopy(original);
    const sound = readFileSync(path + end);
    for (let at = sound.length - 1; at >= 0; at -= Math.ceil(sound.length / 50)) {
      writeFileSync(path + end, sound.with(at, sound[at] ^ 4));
      const before = filesBeside(path);
      await expect(turnsIn(path)).rejects.toMatchObject({ code: "STORE_DAMAGED" });
      expect(filesBeside(path)).toEqual(before);
    }
    writeFileSync(path + end, sound);
    expect(await turnsIn(path)).toBe(40);
  },
);
