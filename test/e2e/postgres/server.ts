import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";

/** A real server in a folder of its own, reachable only through a socket there. PG_BIN names its programs' folder. */
export function startServer() {
  const bin = process.env.PG_BIN ?? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1), "bin");
  const folder = mkdtempSync(join(tmpdir(), "tidemark-pg-"));
  chmodSync(folder, 0o777);
  const data = join(folder, "data");
  // PostgreSQL refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ["runuser", "-u", "nobody", "--"] : [];
  const run = (program, ...args) => {
    const [command, ...rest] = [...asUser, join(bin, program), "-D", data, ...args];
    execFileSync(command, rest, { cwd: folder, stdio: "pipe" });
  };
  const start = () =>
    run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", `-c listen_addresses='' -k ${folder}`, "start");
  const crash = () => run("pg_ctl", "-m", "immediate", "stop");
  run("initdb", "-U", "tidemark", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
  start();

  const urlOf = (database) => `postgresql://tidemark@/${database}?host=${folder}`;
  const pools = [];
  const connect = (url) => {
    const pool = new pg.Pool({ connectionString: url }).on("error", () => {});
    pools.push(pool);
    return pool;
  };
  const admin = connect(urlOf("postgres"));
  return {
    start,
    crash,
    async createDatabase(clause = "") {
      const name = `test_${pools.length}`;
      await admin.query(`CREATE DATABASE ${name} ${clause}`);
      return { url: urlOf(name), pool: connect(urlOf(name)) };
    },
    async stop() {
      await Promise.all(pools.map((pool) => pool.end()));
      crash();
      rmSync(folder, { recursive: true });
    },
  };
}
