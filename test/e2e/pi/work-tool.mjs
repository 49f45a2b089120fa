// A pi extension with the tool that the provider's script calls.
import { inspect, workTool } from "../hosts/provider/script.mjs";

export default (pi) =>
  pi.registerTool({
    ...workTool,
    label: workTool.name,
    execute: async (_id, args) => ({ content: [{ type: "text", text: inspect(args) }], details: {} }),
  });
