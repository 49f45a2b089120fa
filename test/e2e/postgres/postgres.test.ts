import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createEngine } from "tidemark";
import { fileStore } from "tidemark/node";
import { postgresStore } from "tidemark/postgres";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { conformanceCases } from "../../adapters/storage/conformance.js";
import { conversation } from "./conversation.mjs";
import { startServer } from "./server.js";

let server: ReturnType<typeof startServer>;
beforeAll(() => {
  server = startServer();
});
afterAll(() => server.stop());

async function readAll(session) {
  const lines = [];
  for (let next = await session.read(1); next; next = await session.read(lines.length + 1)) lines.push(next);
  return lines;
}

test.each(conformanceCases({ durable: true }))("$name", async ({ run }) =>
  run(postgresStore((await server.createDatabase()).pool)),
);

test("gives the same views and search results as SQLite", async () => {
  const play = async (store) => {
    const engine = await createEngine({ contextWindow: 2_000, owner: "port", now: () => 0, store });
    const results = [];
    for (const id of ["north", "south"]) {
      const history = [{ role: "system", content: "Gezeiten, 潮汐表 und 🌊." }, ...conversation(id, 61)];
      for (let length = 2; length <= history.length; length += 2)
        results.push(await engine.session(id).prepare(history.slice(0, length)));
      for (const query of ["entry_north_7", "ferry tide", "潮汐"])
        results.push(await engine.session(id).search(query, { scope: "all" }));
    }
    return results;
  };
  const expected = await play(undefined);
  expect(expected.some((turn) => turn.compaction)).toBe(true);
  expect(JSON.stringify(await play(postgresStore((await server.createDatabase()).pool)))).toBe(
    JSON.stringify(expected),
  );
});

test("the copy command moves a file store over, and its sessions carry on where they were", async () => {
  const { url, pool } = await server.createDatabase();
  const folder = mkdtempSync(join(tmpdir(), "tidemark-copy-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = join(folder, "chats.db");
  const open = (store) => createEngine({ contextWindow: 2_000, now: () => 0, checkpoint: { sink: "store" }, store });
  const keys = [
    ["north", { owner: "ann", parent: "never-used" }],
    ["south", {}],
  ];
  const look = (engine) =>
    Promise.all(
      keys.map(async ([id, options]) => {
        const session = engine.session(id, options);
        const { messages, fill } = await session.prepare(conversation(id, 61));
        return {
          messages,
          fill,
          hits: await session.search(`entry_${id}_7`),
          checkpoints: await session.checkpoints(),
        };
      }),
    );
  const copy = () =>
    execFileSync(process.execPath, ["node_modules/tidemark/dist/cli.js", "copy", "--db", db, "--to", url], {
      stdio: "pipe",
    }).toString();

  const source = await open(fileStore(db));
  const expected = await look(source);
  expect(JSON.stringify(expected[0].checkpoints)).toContain("entry_north_7");
  expect(copy()).toContain("Copied 2 sessions");
  expect(copy()).toContain("Copied 0 sessions");
  expect(await look(await open(postgresStore(pool)))).toEqual(expected);

  await source.session("south").prepare(conversation("south", 63));
  await source.close();
  expect(copy).toThrow(/south/);
});

test("refuses a newer format, another encoding and something that is not a pool", async () => {
  const { pool } = await server.createDatabase();
  await createEngine({ store: postgresStore(pool) });
  await pool.query("UPDATE tidemark_format SET version = 2");
  await expect(createEngine({ store: postgresStore(pool) })).rejects.toMatchObject({ code: "STORE_TOO_NEW" });
  const latin = await server.createDatabase("ENCODING 'LATIN1' TEMPLATE template0");
  await expect(createEngine({ store: postgresStore(latin.pool) })).rejects.toThrow("LATIN1");
  expect(() => postgresStore("postgresql://ann:secret@db")).toThrow("expected a pg.Pool, got a text.");
});

test("four workers race, one is killed and the server crashes: nothing acknowledged is lost or doubled", async () => {
  const { url, pool } = await server.createDatabase();
  const [ids, length] = [["north", "south", "east"], 121];
  const acknowledged = new Map();
  let retries = 0;
  const workers = Array.from({ length: 4 }, () => {
    const worker = spawn(process.execPath, ["worker.mjs", url, String(length), ...ids], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    createInterface({ input: worker.stdout }).on("line", (line) => {
      const [id, count] = line.split(" ");
      if (id === "retry") retries++;
      else acknowledged.set(id, Math.max(acknowledged.get(id) ?? 0, Number(count)));
    });
    return { worker, exit: once(worker, "close") };
  });
  const reached = (count) => vi.waitUntil(() => acknowledged.get("east") >= count, { timeout: 120_000, interval: 2 });

  await reached(21);
  workers[0].worker.kill("SIGKILL");
  await reached(41);
  server.crash();
  // The others stand still while the server comes back, so that none can make up for a lost write before it is looked for.
  await vi.waitUntil(() => retries >= 3, { timeout: 60_000 });
  for (const { worker } of workers) worker.kill("SIGSTOP");
  const promised = new Map(acknowledged);
  server.start();
  const engine = await createEngine({ owner: "port", tools: ["lcm_doctor"], store: postgresStore(pool) });
  const survived = await engine.list();
  for (const { worker } of workers) worker.kill("SIGCONT");
  for (const [id, count] of promised)
    expect(survived.find((session) => session.id === id).messages).toBeGreaterThanOrEqual(count);

  expect(await Promise.all(workers.map(({ exit }) => exit))).toEqual([
    [null, "SIGKILL"],
    [0, null],
    [0, null],
    [0, null],
  ]);
  for (const id of ids) {
    const session = engine.session(id);
    expect(await readAll(session)).toEqual(conversation(id, length));
    expect(JSON.parse(await session.tools[0].execute({})).findings).toEqual([]);
  }
});
