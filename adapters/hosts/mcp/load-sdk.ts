import { isFields } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";

/** The MCP SDK is an optional peer, so it is only loaded when a server is made. */
export async function loadSdk() {
  try {
    const [{ Server }, { StdioServerTransport }, types] = await Promise.all([
      import("@modelcontextprotocol/sdk/server/index.js"),
      import("@modelcontextprotocol/sdk/server/stdio.js"),
      import("@modelcontextprotocol/sdk/types.js"),
    ]);
    return { Server, StdioServerTransport, types };
  } catch (cause) {
    if (!isFields(cause) || !String(cause.code).endsWith("MODULE_NOT_FOUND")) throw cause;
    throw new TidemarkError(
      "MISSING_DEPENDENCY",
      "The MCP server needs the MCP SDK. Where tidemark is installed, run: npm install @modelcontextprotocol/sdk",
      { cause },
    );
  }
}
