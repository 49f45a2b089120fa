import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { assertSameBytes, expected } from "./support/expected.mjs";
import { newFolder } from "./support/scratch.mjs";

test("the conversation compacts, gives notices and finds text in each language", () => {
  const { turns, hits, replies, opener, original } = JSON.parse(expected);
  assert.ok(turns.filter((turn) => turn.compaction).length >= 3);
  assert.ok(turns.some((turn) => turn.notice));
  assert.deepEqual(
    hits.map((found) => found.length > 0),
    hits.map(() => true),
  );
  assert.deepEqual(
    replies.filter((reply) => JSON.parse(reply).error),
    [],
  );
  assert.match(opener, /Umzug 搬家/);
  assert.match(original.content, /👩‍👩‍👧‍👦.*\ud83d$/);
});

const COMMANDS = {
  "Node in Turkish and another time zone": ["node"],
  Deno: ["deno", "run", "--no-lock", "--allow-all"],
  Bun: ["bun", "--no-install"],
};
const env = {
  ...process.env,
  TZ: "Asia/Kathmandu",
  LC_ALL: "tr_TR.UTF-8",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
};

for (const [name, [command, ...flags]] of Object.entries(COMMANDS)) {
  test(`${name} gives the same bytes, in memory and in a file`, async () => {
    const args = [...flags, "app/script.js", join(newFolder(), "chats.db")];
    const { stdout, stderr } = await promisify(execFile)(command, args, { env, maxBuffer: 1 << 26 });
    const { memory, file } = JSON.parse(stdout);
    assertSameBytes(memory);
    assertSameBytes(file);
    assert.equal(stderr, "");
  });
}

test("a writer in one runtime locks the others out of a file, until it is killed", async (t) => {
  const path = join(newFolder(), "chats.db");
  const open = async ([command, ...flags]) => {
    const child = spawn(command, [...flags, "app/hold.js", path], { env, stdio: ["pipe", "pipe", "inherit"] });
    t.after(() => child.kill("SIGKILL"));
    return { child, outcome: String(await once(child.stdout, "data")) };
  };
  for (const holder of Object.values(COMMANDS)) {
    const { child, outcome } = await open(holder);
    assert.equal(outcome, "open");
    for (const rival of Object.values(COMMANDS)) assert.equal((await open(rival)).outcome, "STORE_LOCKED");
    child.kill("SIGKILL");
    await once(child, "exit");
  }
});
