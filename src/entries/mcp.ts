export { createMcpServer, type McpServerOptions } from "../../adapters/hosts/mcp/create-mcp-server.js";
