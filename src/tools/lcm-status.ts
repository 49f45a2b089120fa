import { sessionStatus } from "../recall/session-status.js";
import { defineTool } from "./define-tool.js";
import { reachNote } from "./locate.js";

export const lcmStatus = defineTool({
  description:
    "How full the context is, how much of this conversation is archived and summarised, and the settings in force.",
  arguments: {},
  run: async (context) => ({ ...(await sessionStatus(context)), note: reachNote(context) }),
});
