import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createEngine } from "../../../src/entries/index.js";
import { fileStore } from "../../../src/entries/node.js";

const CLI = resolve("dist/cli.js");
const folder = mkdtempSync(join(tmpdir(), "tidemark-mcp-"));
const said = (content) => [{ role: "user", content }];
const run = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder });

/** This process is the agent: it has the archive open for writing throughout. */
const agent = await createEngine({ store: fileStore(join(folder, "chats.db")), owner: "user-7" });
beforeAll(async () => {
  await agent.session("chat-1").record(said("The staging port is 8443."));
  await agent.session("chat-2").record(said("The staging host is called heron."));
  await agent.session("chat-3", { owner: "user-8" }).record(said("My staging password is tern."));
});
afterAll(async () => {
  await agent.close();
  rmSync(folder, { recursive: true });
});

async function connect(...args) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: folder }));
  onTestFinished(() => client.close());
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { ...JSON.parse(content[0].text), isError };
  };
  const find = async (query) => (await call("lcm_grep", { query })).results.map(({ store_id }) => store_id).sort();
  return { client, call, find };
}

const { args: EXAMPLE } = JSON.parse(readFileSync("examples/hosts/mcp.json", "utf8")).mcpServers.memory;

test("the example's command lists and calls the tools, across one owner's sessions", async () => {
  const { client, call, find } = await connect(CLI, ...EXAMPLE);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["session_search", "lcm_grep", "lcm_expand"]);
  expect(tools[1].inputSchema.required).toEqual(["query"]);

  expect(await find("staging")).toEqual(["chat-1#1", "chat-2#1"]);
  expect(await call("lcm_expand", { store_id: "chat-1#1" })).toMatchObject({
    content: "The staging port is 8443.",
    isError: false,
  });
  expect((await call("session_search")).sessions.map(({ session_id }) => session_id)).toContain("chat-2");
  expect((await call("lcm_grep", { query: "staging", session_id: "chat-2" })).results).toHaveLength(1);

  expect(await call("lcm_expand", { store_id: "chat-3#1" })).toMatchObject({ isError: true });
  expect((await call("lcm_expand", { store_id: "#1" })).error).toContain("Pass session_id");
  await expect(call("lcm_nothing", {})).rejects.toThrow("There are: session_search");
});

test("each call sees what the agent has written meanwhile", async () => {
  const { find } = await connect(CLI, ...EXAMPLE);
  const history = [];
  for (let step = 1; step <= 20; step++) {
    history.push(...said(`Parcel ${7000 + step} has arrived.`));
    const [, during] = await Promise.all([agent.session("live").record(history), find("heron")]);
    expect([during, await find(`${7000 + step}`)]).toEqual([["chat-2#1"], [`live#${step}`]]);
  }
});

test("--session makes one conversation the current one", async () => {
  const { find } = await connect(CLI, "mcp", "--db", "chats.db", "--session", "chat-1");
  expect(await find("staging")).toEqual(["#1"]);
});

test("the example with tidemark/mcp serves the further tools, across sessions too", async () => {
  const { client, call, find } = await connect(resolve("examples/hosts/mcp.mjs"));
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("lcm_recall");
  expect((await call("lcm_expand_query", { prompt: "staging" })).passages).toHaveLength(2);
  expect((await call("lcm_recent", { period: "7d" })).sections.length).toBeGreaterThan(1);
  expect(await find("staging")).toEqual(["chat-1#1", "chat-2#1"]);
});

test("a request is answered though the client closes its end right after it", async () => {
  const running = run(CLI, ...EXAMPLE);
  const params = { name: "lcm_grep", arguments: { query: "8.43", mode: "regex" } };
  running.child.stdin.end(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  expect(JSON.parse((await running).stdout).result.content[0].text).toContain("8443");
});

test("without --owner, an archive of several owners is refused with the choices", async () => {
  await expect(run(CLI, "mcp", "--db", "chats.db")).rejects.toThrow("--owner user-8");
});

test("without the SDK, only this command fails, and says what to install", async () => {
  const bare = join(folder, "bare");
  for (const name of ["dist", "package.json"]) cpSync(name, join(bare, name), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies)) {
    const link = join(bare, "node_modules", name);
    mkdirSync(join(link, ".."), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }
  const cli = join(bare, "dist", "cli.js");
  expect((await run(cli, "list", "--db", "chats.db")).stdout).toContain("chat-1");
  await expect(run(cli, ...EXAMPLE)).rejects.toThrow("npm install @modelcontextprotocol/sdk");
});
