import type { SessionKey } from "../../../core/ports/store.js";
import { isFields } from "../../../core/transcript/json.js";
import { type SessionStatus, sessionStatus } from "../../recall/session-status.js";
import { archiveOptions, command, json, session } from "../command.js";
import { type OpenArchive, withArchive } from "../open-archive.js";
import { columns, figure } from "../wording.js";

export const status = command({
  name: "status",
  operands: "[SESSION]",
  summary: "Print sizes, compactions and fill: of one session in full, or of each.",
  options: { ...archiveOptions, session, json },
  run: ([operand], values, terminal) =>
    withArchive("read", values, terminal, async (open) => {
      const id = operand ?? values.session;
      if (id !== undefined) {
        const one = await statusOf(open, open.find(id));
        return values.json ? terminal.printJson(one) : terminal.print(columns(fieldsOf(one)));
      }
      const each = [];
      for (const info of open.sessions) each.push(await statusOf(open, info));
      if (open.elsewhere) terminal.note(open.elsewhere);
      const heading = ["SESSION", "MESSAGES", "TOKENS", "COMPACTIONS", "SUMMARISED", "LAST VIEW"];
      return values.json ? terminal.printJson(each) : terminal.print(columns([heading, ...each.map(rowOf)]));
    }),
});

type Status = Omit<SessionStatus, "settings">;

/** Without the settings, which would be this command's and not the agent's. */
async function statusOf(open: OpenArchive, info: SessionKey): Promise<Status> {
  const { settings: _, ...stored } = await sessionStatus(open.contextOf(info));
  return stored;
}

const rowOf = ({ session_id, messages, archived_tokens, compactions, summarised_messages, context }: Status) => [
  session_id,
  ...[messages, archived_tokens, compactions, summarised_messages].map(figure),
  context ? `${figure(context.tokens)} of ${figure(context.window)} tokens` : "none",
];

const fieldsOf = (value: unknown, name = ""): string[][] =>
  isFields(value)
    ? Object.entries(value).flatMap(([key, field]) => fieldsOf(field, `${name} ${key.replaceAll("_", " ")}`))
    : value === undefined
      ? []
      : [[name, typeof value === "number" ? figure(value) : String(value)]];
