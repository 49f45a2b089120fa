import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const say = (text) => ({ content: [{ type: "text", text }] });
const fail = (text, code?) => ({ ...say(text), isError: true, ...(code && { structuredContent: { code } }) });

/** A stand-in for ctx on loopback, with a client connected to it. It is not ctx: it imitates four of its tools. */
export async function ctxServer({ stages = false } = {}) {
  const blocks = new Map();
  const staged = new Map();
  const calls = [];
  const faults = { rateLimited: 0, lostConfirms: 0 };
  const existing = ({ category, title }) =>
    [...blocks.values()].find((block) => block.category === category && block.title === title);
  const write = (input, verb) => {
    const id = existing(input)?.id ?? randomUUID();
    blocks.set(id, { ...input, id });
    return say(`${verb}: ${input.title} (id: ${id}, category: ${input.category})`);
  };

  const tags = z.array(z.string()).optional();
  const text = z.string();
  const tools = {
    store: [
      { category: text, title: text, content: text, tags, sensitivity: text.optional(), type: text.optional() },
      (input) => {
        if (!input.content) return fail("Missing fields", "missing_fields");
        if (Buffer.byteLength(input.content) > 51_200) return fail("Content exceeds 50KB", "size_cap");
        if (Buffer.byteLength(input.title) > 500) return fail("Title exceeds 500 characters", "size_cap");
        if (Buffer.byteLength(input.category) > 100) return fail("Category exceeds 100 characters", "size_cap");
        const same = existing(input);
        if (same?.content === input.content)
          return say(`No change needed — identical content already exists (id: ${same.id})`);
        if (faults.rateLimited-- > 0) return fail("Rate limit exceeded: max 100 writes per 60 seconds", "rate_limit");
        if (!stages) return write(input, "Stored");
        const hash = createHash("sha256").update(JSON.stringify(input)).digest("hex");
        staged.set(hash, input);
        return fail(`STAGED — NOT saved yet.\npayload_hash: ${hash}\nexpires: never`);
      },
    ],
    confirm: [
      { payload_hash: text },
      ({ payload_hash }) => {
        const input = staged.get(payload_hash);
        if (!staged.delete(payload_hash)) return fail("no confirmable staged write for this payload_hash");
        const reply = write(input, "Confirmed and stored");
        return faults.lostConfirms-- > 0 ? fail("connection reset") : reply;
      },
    ],
    get: [{ id: text }, ({ id }) => (blocks.has(id) ? say(JSON.stringify(blocks.get(id))) : fail("block not found"))],
    search: [
      { category: text.optional(), tags, limit: z.number().optional() },
      ({ category, tags, limit = 10 }) => {
        const found = [...blocks.values()]
          .filter((block) => (category ?? block.category) === block.category)
          .filter((block) => !tags || tags.some((tag) => block.tags.includes(tag)))
          .reverse()
          .slice(0, Math.min(limit, 50));
        return say(
          JSON.stringify(
            found.map(({ id, title, content }) => ({ id, title, content_preview: content.slice(0, 200) })),
          ),
        );
      },
    ],
  };

  const http = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const server = new McpServer({ name: "ctx-stand-in", version: "0" });
    for (const [name, [inputSchema, run]] of Object.entries(tools)) {
      server.registerTool(name, { inputSchema }, (input) => {
        calls.push(name);
        return run(input);
      });
    }
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");

  const client = new Client({ name: "test", version: "0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${http.address().port}/mcp`)));
  const close = async () => {
    await client.close();
    http.close();
    http.closeAllConnections();
  };
  return { client, blocks, calls, faults, close };
}
