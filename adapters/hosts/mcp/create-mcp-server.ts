import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Tool } from "../../../core/ports/recall.js";
import type { Engine } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { isFields, parseJson } from "../../../core/transcript/json.js";
import { version } from "../../../package.json";
import { acrossSessions, NO_SESSION } from "./across-sessions.js";
import { loadSdk } from "./load-sdk.js";

export interface McpServerOptions {
  /** Whose sessions the tools reach. Default: the engine's owner. */
  readonly owner?: string | undefined;
  /** The id of the conversation that the client is in. Without one, searches span all of the owner's. */
  readonly session?: string | undefined;
}

/** An MCP server with the recall tools, ready to be connected to a transport. */
export async function createMcpServer(engine: Engine, { owner, session }: McpServerOptions = {}): Promise<Server> {
  const { tools } = engine.session(session ?? NO_SESSION, { owner });
  return serverOf(session === undefined ? acrossSessions(tools) : tools);
}

/** The SDK's low-level server, since its `McpServer` takes no JSON Schema. */
export async function serverOf(tools: readonly Tool[]): Promise<Server> {
  const { Server, types } = await loadSdk();
  const server = new Server({ name: "tidemark", version }, { capabilities: { tools: {} } });
  const annotations = { readOnlyHint: true, openWorldHint: false };

  server.setRequestHandler(types.ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema, annotations })),
  }));
  server.setRequestHandler(types.CallToolRequestSchema, async ({ params }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) {
      const message = `There is no tool ${showValue(params.name)}. There are: ${tools.map(({ name }) => name).join(", ")}.`;
      throw new types.McpError(types.ErrorCode.InvalidParams, message);
    }
    const text = await tool.execute(params.arguments);
    const reply = parseJson(text);
    return { content: [{ type: "text", text }], isError: isFields(reply) && "error" in reply };
  });
  return server;
}
