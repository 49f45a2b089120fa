import { finished } from "node:stream/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { acrossSessions, NO_SESSION } from "../../../adapters/hosts/mcp/across-sessions.js";
import { serverOf } from "../../../adapters/hosts/mcp/create-mcp-server.js";
import { loadSdk } from "../../../adapters/hosts/mcp/load-sdk.js";
import type { Tool } from "../../../core/ports/recall.js";
import { toolsFor } from "../../tools/index.js";
import { archiveOptions, command } from "../command.js";
import { withArchive } from "../open-archive.js";

export const mcp = command({
  name: "mcp",
  operands: "",
  summary: "Serve the recall tools to an MCP client, over standard input and output.",
  options: {
    ...archiveOptions,
    session: { value: "ID", help: "The conversation that the client is in. Default: none, so searches span all." },
  },
  async run(_, values, terminal) {
    const { StdioServerTransport } = await loadSdk();
    await withArchive("read", values, terminal, async (open) => {
      const current = values.session === undefined ? undefined : open.find(values.session);
      const tools = toolsFor(open.contextOf(current ?? { owner: open.owner, id: NO_SESSION }));
      if (!current && open.sessions.length === 0) terminal.note(`There are no sessions yet. ${open.elsewhere}`.trim());

      let calls: Promise<unknown> = Promise.resolve();
      const tracked = (tool: Tool): Tool => ({
        ...tool,
        execute(args) {
          const reply = tool.execute(args);
          calls = Promise.allSettled([calls, reply]).then(() => {});
          return reply;
        },
      });
      const server = await serverOf((current ? tools : acrossSessions(tools)).map(tracked));
      await server.connect(new StdioServerTransport());
      await finished(process.stdin, { writable: false });
      // A client may close its end right after its last request.
      await nextTurn();
      await calls;
    });
  },
});
