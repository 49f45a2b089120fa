import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { serveLines } from "../../../adapters/hosts/hermes/serve-lines.js";
import { installPlugin } from "../../../src/hosts/hermes/install-plugin.js";

const installation = { source: "adapters/hosts/hermes/plugin", command: ["node", "tidemark"] };

test("installing names the engine that it replaces, and changes nothing the second time", () => {
  const home = mkdtempSync(join(tmpdir(), "tidemark-home-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const read = (...path) => readFileSync(join(home, ...path), "utf8");
  writeFileSync(join(home, "config.yaml"), "context:\n  engine: lcm\nplugins:\n  disabled: [tidemark]\n");

  expect(installPlugin({ ...installation, home }).join("\n")).toMatch(/was "lcm"[\s\S]*hermes plugins enable/);
  const config = read("config.yaml");
  expect(installPlugin({ ...installation, home }).join("\n")).toContain("needed no change");
  expect(read("config.yaml")).toBe(config);
  expect(read("plugins", "tidemark", "__init__.py")).toContain("def register");
  expect(JSON.parse(read("plugins", "tidemark", "child.json")).command).toEqual(installation.command);
  expect(() => installPlugin({ ...installation, home: join(home, "typo") })).toThrow("--home");
});

test("calls are served side by side, and an open question ends with the input", async () => {
  const input = new PassThrough();
  const sent = [];
  const write = (line) => {
    const message = JSON.parse(line);
    sent.push(message);
    if (message.id === 2 && message.question) input.end(`{"answers":${message.number},"result":"yes"}\n{"id":`);
  };
  input.write('{"id":1,"method":"slow"}\n{"id":2,"method":"quick"}\n');
  await serveLines(input, write, (method, _, ask) => ask({ method }));
  expect(sent.filter(({ question }) => !question)).toEqual([
    { id: 2, result: "yes" },
    { id: 1, error: "Hermes has gone" },
  ]);
});

test.each([
  ["pi", "pi.mjs"],
  ["mcp", "mcp.json"],
  ["mcp", "mcp.mjs"],
  ["hermes", "hermes.yaml"],
])("docs/hosts/%s.md shows %s, which is run", (page, example) => {
  expect(readFileSync(`docs/hosts/${page}.md`, "utf8")).toContain(readFileSync(`examples/hosts/${example}`, "utf8"));
});
