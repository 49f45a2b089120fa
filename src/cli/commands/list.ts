import { listingOf } from "../../engine/create-engine.js";
import { archiveOptions, command, json } from "../command.js";
import { withArchive } from "../open-archive.js";
import { asArgument, columns, figure, minute } from "../wording.js";

export const list = command({
  name: "list",
  operands: "",
  summary: "List the sessions, the most recently active first.",
  options: {
    ...archiveOptions,
    owner: { value: "NAME", help: `Only this owner's; "" for those with no owner.` },
    json,
  },
  run: (_, values, terminal) =>
    withArchive("read", values, terminal, async (open) => {
      const sessions = open.namedOwner === undefined ? open.all : open.sessions;
      if (sessions.length === 0) terminal.note(`There are no sessions. ${open.elsewhere}`.trim());
      if (values.json) {
        await terminal.printJson(sessions.map(listingOf));
      } else if (sessions.length > 0) {
        const rows = sessions.map(({ id, owner, messages, updatedAt, title = "" }) => {
          return [id, asArgument(owner), figure(messages), minute(updatedAt), title];
        });
        await terminal.print(columns([["SESSION", "OWNER", "MESSAGES", "LAST ACTIVE", "TITLE"], ...rows]));
      }
    }),
});
