import { TidemarkError } from "../../../adapters/tidemark-error.js";
import { sumOf } from "../../../core/sum-of.js";
import { archiveOptions, command, usageError } from "../command.js";
import { withArchive } from "../open-archive.js";
import { count } from "../wording.js";

export const deleteCommand = command({
  name: "delete",
  operands: "[SESSION...]",
  summary: "Delete sessions for good: their bytes leave the file.",
  options: {
    ...archiveOptions,
    session: { value: "ID", help: "The same as SESSION. Ids must be given in full." },
    all: { help: "Delete every session of the owner that --owner names." },
  },
  async run(operands, values, terminal) {
    const ids = [...operands, ...(values.session === undefined ? [] : [values.session])];
    if (values.all ? ids.length > 0 || values.owner === undefined : ids.length === 0) {
      throw usageError("name the sessions to delete, or pass --all and --owner NAME for all of an owner's.");
    }
    const deleted = await withArchive("write", values, terminal, async (open) => {
      const sessions = values.all ? open.sessions : [...new Set(ids.map((id) => open.find(id, { isExact: true })))];
      if (sessions.length === 0)
        throw new TidemarkError("NOT_FOUND", `That owner has no sessions. ${open.elsewhere}`.trim());
      const scopes = values.all ? [{ owner: open.owner }] : sessions.map(({ owner, id }) => ({ owner, id }));
      for (const scope of scopes) await open.runtime.store.remove(scope);
      return sessions;
    });
    const messages = sumOf(deleted, (info) => info.messages);
    await terminal.print(`Deleted ${count(deleted.length, "session")} with ${count(messages, "message")}.`);
  },
});
