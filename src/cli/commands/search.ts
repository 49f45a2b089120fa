import { searchSession } from "../../recall/search-session.js";
import { archiveOptions, command, json, usageError } from "../command.js";
import { withArchive } from "../open-archive.js";
import { count, minute, oneLine } from "../wording.js";

export const search = command({
  name: "search",
  operands: "QUERY...",
  summary: "Find messages in all of an owner's sessions, the best first.",
  options: {
    ...archiveOptions,
    session: { value: "ID", help: "Search this session only." },
    limit: { value: "N", help: "The most results. Default: 10." },
    json,
  },
  async run(words, values, terminal) {
    const query = words.join(" ");
    if (query.trim() === "") throw usageError("the query is empty.");
    await withArchive("read", values, terminal, async (open) => {
      const isAll = values.session === undefined;
      const sessions = isAll ? open.sessions : [open.find(values.session)];
      const context = open.contextOf(sessions[0] ?? { owner: open.owner, id: "" });
      const found = await searchSession(context, query, { limit: values.limit, scope: isAll ? "all" : "session" });
      const hits = [];
      for (const hit of found) {
        for (const { role, at } of await context.archive.messages(hit.sessionId, hit.id))
          hits.push({ ...hit, role, at });
      }

      if (hits.length === 0) {
        terminal.note(`No results in ${count(sessions.length, "session")}. ${isAll ? open.elsewhere : ""}`.trim());
      }
      if (values.json) return terminal.printJson(hits.map((hit) => ({ ...hit, at: new Date(hit.at) })));
      for (const { sessionId, id, role, at, snippet } of hits) {
        await terminal.print(`${oneLine(sessionId)}#${id}  ${role}  ${minute(at)}\n  ${oneLine(snippet)}`);
      }
    });
  },
});
