import { exportSession } from "../../archive/export-session.js";
import { archiveOptions, command } from "../command.js";
import { withArchive } from "../open-archive.js";
import { count } from "../wording.js";

export const exportCommand = command({
  name: "export",
  operands: "[SESSION...]",
  summary: "Print sessions, or all of an owner's, as JSON Lines that import reads back.",
  options: { ...archiveOptions, session: { value: "ID", help: "The same as SESSION." } },
  run: (operands, values, terminal) =>
    withArchive("read", values, terminal, async (open) => {
      const ids = [...operands, ...(values.session === undefined ? [] : [values.session])];
      const sessions = ids.length > 0 ? [...new Set(ids.map((id) => open.find(id)))] : open.sessions;
      for (const info of sessions) {
        for await (const line of exportSession(open.contextOf(info), info)) await terminal.printJsonText(line);
      }
      terminal.note(`Exported ${count(sessions.length, "session")}. ${ids.length > 0 ? "" : open.elsewhere}`.trim());
    }),
});
