import { diagnoseSession } from "../recall/doctor.js";
import { defaulted, flag } from "./arguments.js";
import { defineTool } from "./define-tool.js";

export const lcmDoctor = defineTool({
  description: "Check this conversation's archive for damage, such as when a search misses what must be there.",
  arguments: { repair: defaulted(flag, false, "Rebuild the search index if it is out of step") },
  run: async (context, { repair }) => ({ ...(await diagnoseSession(context, { repair })) }),
});
