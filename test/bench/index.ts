// npm run bench -- [folder of recorded sessions] [--only row,row] [--messages 100000] [--cpu]
// Each row runs in a plain Node process of its own, on the built package. docs/benchmarks.md gives the methods.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { generateSessions } from "./support/generate-sessions.mjs";
import { readSessions } from "./support/read-sessions.js";

const ROWS = ["brief", "turn", "import", "search", "durable-turn", "memory", "scaling", "long-session", "peers"];
const NEED_SQLITE = ["import", "search"];

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, messages: { type: "string", default: "100000" }, cpu: { type: "boolean" } },
});
const rows = values.only?.split(",") ?? ROWS;
const messages = Number(values.messages);
if (!rows.every((row) => ROWS.includes(row))) refuse(`--only: expected some of ${ROWS.join(",")}.`);
if (!Number.isInteger(messages) || messages < 2_000) refuse("--messages: expected a whole number of at least 2000.");
if (!existsSync(here("../../dist/index.js"))) refuse("There is no build to measure. Run: npm run build");
if (rows.some((row) => NEED_SQLITE.includes(row)) && !existsSync(here("node_modules/better-sqlite3"))) {
  console.error("Installing better-sqlite3 into test/bench, which may have to compile it.");
  execFileSync("npm", ["ci"], { cwd: here("."), stdio: ["ignore", 2, 2], shell: process.platform === "win32" });
}

const source = positionals[0] && resolve(process.env.INIT_CWD ?? "", positionals[0]);
const sessions = source ? readSessions(source) : generateSessions();
if (sessions.length === 0) refuse(`${source} holds no recorded session.`);

const megabytes = (Buffer.byteLength(JSON.stringify(sessions)) / 1e6).toFixed(1);
console.log(
  `${sessions.length} ${source ? "recorded" : "generated"} sessions, ${sessions.flat().length} messages, ${megabytes} MB`,
  `\nNode ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, ${values.cpu ? "CPU" : "wall-clock"} time\n`,
);

const folder = mkdtempSync(join(tmpdir(), "tidemark-bench-"));
try {
  writeFileSync(join(folder, "sessions.json"), JSON.stringify(sessions));
  const env = { ...process.env, TIDEMARK_BENCH: JSON.stringify({ folder, messages, cpu: values.cpu }) };
  for (const row of rows) {
    execFileSync(process.execPath, ["--expose-gc", here(`rows/${row}.mjs`)], { env, stdio: "inherit" });
  }
} finally {
  rmSync(folder, { recursive: true });
}
