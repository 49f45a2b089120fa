import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("the demo drops the locker code from the view, and recalls it from the archive", () => {
  const output = execFileSync(process.execPath, ["examples/demo.mjs"], { encoding: "utf8" });
  const [view, recalled] = output.split("Is the code still in the view? No.");
  expect(view).toContain("[Summary of messages");
  expect(view).toContain("Europe/Copenhagen");
  expect(view).not.toContain("7391");
  expect(recalled).toMatch(/The archive has it, in \(#6\):.*the locker code is 7391/s);
});
