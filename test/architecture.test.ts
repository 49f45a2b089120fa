import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".d.ts"))
    .map((file) => join(folder, file));

const importsOf = (file) =>
  ts
    .preProcessFile(readFileSync(file, "utf8"))
    .importedFiles.map(({ fileName }) =>
      fileName.startsWith(".") ? join(dirname(file), fileName).replace(/\.js$/, ".ts") : fileName,
    );

const isNodeModule = (name) => name.startsWith("node:") || builtinModules.includes(name);

const offenders = (folder, isForbidden) =>
  filesIn(folder).flatMap((file) =>
    importsOf(file)
      .filter(isForbidden)
      .map((name) => `${file} imports ${name}`),
  );

test("core imports neither adapters nor the shell nor Node", () => {
  expect(offenders("core", (name) => /^(adapters|src)\//.test(name) || isNodeModule(name))).toEqual([]);
});

test("adapters do not import the shell", () => {
  expect(offenders("adapters", (name) => name.startsWith("src/"))).toEqual([]);
});

const IMPURE =
  /^(?:Promise|globalThis|window|self|process|console|crypto|fetch|performance|setTimeout|setInterval|queueMicrotask|structuredClone|Intl|TextEncoder|TextDecoder|URL|Buffer|atob|btoa|Date\.now|Math\.random|new Date\(\)|.*\.(?:localeCompare|toLocale\w+))$/s;

function impuritiesIn(code) {
  const source = ts.createSourceFile("file.ts", code, ts.ScriptTarget.Latest, true);
  const found = [];
  const visit = (node) => {
    const isUsed = ts.isIdentifier(node) && (node.parent.expression === node || node.parent.typeName === node);
    const isCandidate = isUsed || ts.isPropertyAccessExpression(node) || ts.isNewExpression(node);
    const isLocal = isUsed && new RegExp(`(?:const|let|[(,{]) ?\\s*${node.text}\\b ?[=:,})]`).test(code);
    if (node.kind === ts.SyntaxKind.AsyncKeyword || (isCandidate && !isLocal && IMPURE.test(node.getText())))
      found.push(node.getText());
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

test("the purity check sees clocks, randomness, promises and globals", () => {
  const code =
    "async function f(): Promise<void> { Date.now(); Math.random(); new Date(); new Date(0); fetch(x); a.localeCompare(b); }";
  expect(impuritiesIn(code)).toEqual([
    "async",
    "Promise",
    "Date.now",
    "Math.random",
    "new Date()",
    "fetch",
    "a.localeCompare",
  ]);
});

test("core is pure", () => {
  const files = filesIn("core").filter((file) => !file.startsWith(join("core", "ports")));
  expect(files.flatMap((file) => impuritiesIn(readFileSync(file, "utf8")).map((use) => `${file}: ${use}`))).toEqual([]);
});

test("the root entry reaches nothing of Node's", () => {
  const reached = new Set(["src/entries/index.ts"]);
  for (const file of reached)
    if (/^(core|adapters|src)\/.*\.ts$/.test(file)) for (const name of importsOf(file)) reached.add(name);
  expect([...reached].filter(isNodeModule)).toEqual([]);
});
