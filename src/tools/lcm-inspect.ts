import { inspectSession } from "../recall/inspect-session.js";
import { defaulted, integer } from "./arguments.js";
import { defineTool } from "./define-tool.js";

export const lcmInspect = defineTool({
  description:
    "How the current context is put together, without any content: its summary nodes, the messages kept whole, pinned or shortened, past compactions, and why the last one was skipped.",
  arguments: { limit: defaulted(integer(1, 200), 20, "The most recent items of each list") },
  run: async (context, { limit }) => ({ ...(await inspectSession(context, limit)) }),
});
