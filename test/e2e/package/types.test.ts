import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { pack } from "./pack.js";

// The project has none of tidemark's dependencies or peers, so its types must do without them.
const project = mkdtempSync(join(tmpdir(), "tidemark-types-"));
const installed = join(project, "node_modules/tidemark");
let tarball: string;

beforeAll(() => {
  tarball = pack(installed);
  mkdirSync(join(project, "node_modules/@types"));
  for (const name of ["openai", "@types/node"])
    symlinkSync(resolve("node_modules", name), join(project, "node_modules", name));
  for (const extension of ["mts", "cts", "ts"])
    cpSync("test/e2e/package/consumer.ts", join(project, `consumer.${extension}`));
  cpSync("test/e2e/package/openai-consumer.ts", join(project, "openai-consumer.mts"));
});
afterAll(() => rmSync(project, { recursive: true }));

/** What a command says if it fails. */
function complaintsOf(command, ...args) {
  const { status, stdout, stderr } = spawnSync(resolve("node_modules/.bin", command), args, { cwd: project });
  return status === 0 ? undefined : `${stdout}${stderr}`;
}

test("publint has no complaint", () => {
  expect(complaintsOf("publint", "run", tarball, "--strict")).toBeUndefined();
});

test("every subpath has the right types under every kind of resolution", () => {
  expect(complaintsOf("attw", tarball)).toBeUndefined();
});

function typeErrors(options, files) {
  const strictness = { strict: true, exactOptionalPropertyTypes: true, skipLibCheck: false, skipDefaultLibCheck: true };
  const compilerOptions = { ...strictness, target: "es2022", lib: ["es2022"], noEmit: true, ...options };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  return complaintsOf("tsc");
}

const withoutNode = { lib: ["es2022", "dom"], types: [] };

test.each([
  ["NodeNext", { module: "nodenext" }, ["consumer.mts", "consumer.cts"]],
  ["a bundler", { module: "preserve", ...withoutNode }, ["consumer.mts", "consumer.cts"]],
  ["classic CommonJS", { module: "commonjs", ...withoutNode }, ["consumer.ts"]],
])("a strict project for %s compiles, and its mistakes are errors", (_, options, files) => {
  expect(typeErrors(options, files)).toBeUndefined();
});

test("messages and tools keep the types of the openai client", () => {
  // Checking the client's own declarations would take most of the time.
  expect(typeErrors({ module: "nodenext", skipLibCheck: true }, ["openai-consumer.mts"])).toBeUndefined();
});

test.each([
  ["dist", ["fp-ts", "io-ts", "stemmer"]],
  ["dist/sql-js/embedded", ["sql.js"]],
  ["dist/sql-js/workerd", ["sql.js"]],
  ["dist/standalone", ["sql.js", "fp-ts", "lru-cache", "luxon", "re2js"]],
])("%s has the licences of what is bundled there", (folder, names) => {
  const text = readFileSync(join(installed, folder, "THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of names) expect(text).toContain(`===== ${name} `);
  expect(text).toContain("Permission is hereby granted");
});
