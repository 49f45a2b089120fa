import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { createEngine } from "tidemark";
import { postgresStore } from "tidemark/postgres";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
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
