import { defaulted, flag } from "./arguments.js";
import { defineTool } from "./define-tool.js";

export const lcmDoctor = defineTool({
  description: "Check this conversation's archive for damage, such as when a search misses what must be there.",
  arguments: { repair: defaulted(flag, false, "Rebuild the search index if it is out of step") },
  async run(context, { repair }) {
    const { diagnoseSession } = await import("./on-demand/index.js");
    return { ...(await diagnoseSession(context, { repair })) };
  },
});
