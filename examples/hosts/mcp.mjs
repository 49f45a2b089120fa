import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createEngine } from "tidemark";
import { createMcpServer } from "tidemark/mcp";
import { fileStore } from "tidemark/node";

const engine = await createEngine({ store: fileStore("chats.db", { readOnly: true }), tools: "all" });
const server = await createMcpServer(engine, { owner: "user-7" });
await server.connect(new StdioServerTransport());
