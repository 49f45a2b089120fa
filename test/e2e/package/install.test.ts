import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { pack } from "./pack.js";

const root = process.cwd();
const scratch = mkdtempSync(join(tmpdir(), "tidemark-install-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const run = async (cwd, command, ...args) =>
  (await promisify(execFile)(command, args, { cwd, maxBuffer: 1 << 26 })).stdout;

const MAIN_JOB = `
async function main() {
  const engine = await createEngine({ contextWindow: 2000, store: fileStore(process.argv[2]) });
  const session = engine.session("trip");
  const messages = JSON.parse(readFileSync("conversation.json", "utf8"));
  const turn = await session.prepare(messages);
  const hit = (await session.search("locker code")).find(({ id }) => id < messages.length);
  const error = await createEngine({ store: fileStore(process.argv[2]) }).catch((thrown) => thrown);
  console.log(JSON.stringify({
    method: turn.compaction.method,
    shorter: turn.messages.length < messages.length,
    found: (await session.read(hit.id)).content,
    brief: brief(messages),
    refusal: error instanceof TidemarkError && error.code,
  }));
  await engine.close();
}
main();`;
const MODULES = [
  ["{ readFileSync }", "node:fs"],
  ["{ brief, createEngine, TidemarkError }", "tidemark"],
  ["{ fileStore }", "tidemark/node"],
];
const PROGRAMS = {
  "job.mjs": MODULES.map(([names, from]) => `import ${names} from "${from}";`).join("\n") + MAIN_JOB,
  "job.cjs": MODULES.map(([names, from]) => `const ${names} = require("${from}");`).join("\n") + MAIN_JOB,
};

describe.each([
  ["the packed tarball", async () => pack(join(scratch, "packed"))],
  ["a git URL", async () => `git+${pathToFileURL(root)}`],
])("installed from %s", (name, source) => {
  const project = join(scratch, name.replaceAll(" ", "-"));

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    cpSync(join(root, "examples/conversation.json"), join(project, "conversation.json"));
    await run(project, "npm", "install", "--prefer-offline", await source());
  });

  test.each(Object.keys(PROGRAMS))("%s compacts and recalls", async (program) => {
    writeFileSync(join(project, program), PROGRAMS[program]);
    expect(JSON.parse(await run(project, process.execPath, program, `${program}.db`))).toEqual({
      method: "brief",
      shorter: true,
      found: expect.stringContaining("7391"),
      brief: expect.stringContaining("(#2)"),
      refusal: "STORE_LOCKED",
    });
  });

  test("the command compacts, imports and searches", async () => {
    const tidemark = (...args) => run(project, join(project, "node_modules/.bin/tidemark"), ...args);
    expect(await tidemark("compact", "conversation.json")).toContain("(#2)");
    await tidemark("import", "conversation.json", "--db", "command.db");
    expect(await tidemark("search", "locker code", "--db", "command.db")).toContain("7391");
  });
});
