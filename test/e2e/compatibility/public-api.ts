import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createEngine } from "tidemark";
import ts from "typescript";

const MOST_DEPTH = 3;
/** Users pass these around, but never look inside. */
const INTERNAL = ["Store", "Format"];

/** Everything that a program can name in the built package, a line each: exports, members, tools, commands and flags. */
export async function publicApi() {
  return [...typeLines(), ...(await toolLines()), ...commandLines()].sort();
}

function typeLines() {
  const subpaths = Object.entries(JSON.parse(readFileSync("package.json", "utf8")).exports).flatMap(
    ([name, target]) => {
      const [file] = JSON.stringify(target).match(/\.\/dist\/[\w-]+\.d\.ts/) ?? [];
      return file ? [[name.replace(".", "tidemark"), resolve(file)]] : [];
    },
  );
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023 };
  const program = ts.createProgram(
    subpaths.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const isOurs = (symbol) =>
    symbol.declarations?.some((node) => node.getSourceFile().fileName.startsWith(resolve("dist")));

  function members(path, nullable, depth) {
    const type = checker.getNonNullableType(nullable);
    if (depth > MOST_DEPTH || INTERNAL.includes(type.symbol?.name)) return [];
    if (type.isStringLiteral()) return [`${path} = "${type.value}"`];
    if (type.isUnion()) return type.types.flatMap((each) => members(path, each, depth));
    const parameters = type
      .getCallSignatures()
      .flatMap((signature) => signature.parameters.map((parameter, at) => [`${path}(${at})`, parameter]));
    const properties = type
      .getProperties()
      .filter(isOurs)
      .map((property) => [`${path}.${property.name}`, property]);
    return [...parameters, ...properties].flatMap(([name, symbol]) => {
      const inner = checker.getTypeOfSymbol(symbol);
      // An exported type is listed under its own name.
      const { aliasSymbol, symbol: own } = checker.getNonNullableType(inner);
      return [name, ...(exported.has(aliasSymbol ?? own) ? [] : members(name, inner, depth + 1))];
    });
  }

  const exported = new Map();
  const lines = subpaths.flatMap(([subpath, file]) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      if (!exported.has(target)) exported.set(target, `${subpath} ${symbol.name}`);
      return `${subpath} ${symbol.name}`;
    }),
  );
  const typeOf = (symbol) =>
    symbol.flags & ts.SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
  return [...new Set([...lines, ...[...exported].flatMap(([symbol, name]) => members(name, typeOf(symbol), 1))])];
}

async function toolLines() {
  const engine = await createEngine({ tools: "all" });
  const { tools } = engine.session("any");
  await engine.close();
  return tools.flatMap(({ name, inputSchema }) => [
    `tool ${name}`,
    ...Object.entries(inputSchema.properties).map(([argument, { type }]) => `tool ${name} ${argument}: ${type}`),
  ]);
}

function commandLines() {
  const help = (...command) =>
    execFileSync(process.execPath, ["dist/cli.js", ...command, "--help"], { encoding: "utf8" });
  const commands = help().match(/(?<=^ {2})[a-z]+(?= )/gm);
  return commands.flatMap((name) => [
    `command ${name}`,
    ...help(name)
      .match(/(?<=^ +)--[a-z-]+/gm)
      .map((flag) => `command ${name} ${flag}`),
  ]);
}
