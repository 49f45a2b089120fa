import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { serveLines } from "../../../adapters/hosts/hermes/serve-lines.js";
import { installPlugin } from "../../../src/hosts/hermes/install-plugin.js";
import { whoseSession } from "../../../src/hosts/hermes/whose-session.js";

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

const creator = { platform: "slack", sender: "cy" };

test.each([
  [{ id: "known", platform: "telegram", sender: 7, creator }, "telegram:7"],
  [{ id: "known", platform: "cli", sender: "", creator }, "me"],
  [{ id: "known", platform: "cron", sender: "" }, undefined],
  [{ id: "known", platform: "cli", sender: null, creator }, "slack:bob"],
  [{ id: "new", platform: "cli", sender: null, creator }, "slack:cy"],
  [{ id: "new", platform: "cli", sender: null }, "me"],
])("%j belongs to %s", async (speakers, owner) => {
  const sessions = ["slack:ada", "slack:bob"].map((owner, updatedAt) => ({ id: "known", owner, updatedAt }));
  const archived = async (id) => sessions.filter((session) => session.id === id);
  expect((await whoseSession(speakers, "me", archived)).owner).toBe(owner);
});

test.each([
  ["pi", "pi.mjs"],
  ["mcp", "mcp.json"],
  ["mcp", "mcp.mjs"],
  ["hermes", "hermes.yaml"],
])("docs/hosts/%s.md shows %s, which is run", (page, example) => {
  expect(readFileSync(`docs/hosts/${page}.md`, "utf8")).toContain(readFileSync(`examples/hosts/${example}`, "utf8"));
});
