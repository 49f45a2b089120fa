import { inspectSession } from "../../recall/inspect-session.js";
import { archiveOptions, command, json, session, usageError } from "../command.js";
import { withArchive } from "../open-archive.js";

export const inspect = command({
  name: "inspect",
  operands: "[SESSION]",
  summary: "Print how a session's view is put together, without its content.",
  options: {
    ...archiveOptions,
    session,
    limit: { value: "N", help: "The most items in each list. Default: 20." },
    json,
  },
  async run([id], values, terminal) {
    if (!values.json) throw usageError("inspect prints JSON only: pass --json.");
    await withArchive("read", values, terminal, async (open) =>
      terminal.printJson(await inspectSession(open.contextOf(open.find(id ?? values.session)), values.limit)),
    );
  },
});
