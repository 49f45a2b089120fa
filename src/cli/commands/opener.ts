import { existsSync } from "node:fs";
import { basename } from "node:path";
import { idForFile } from "../../../adapters/backfill/find-sources.js";
import { checkOptions } from "../../../adapters/config/check-options.js";
import { schema } from "../../../adapters/config/schema/index.js";
import { decodeSession } from "../../../adapters/formats/recorded/decode-session.js";
import { formatOpener } from "../../../core/fill/opener.js";
import { chosenLanguage, digestFor, openerOf } from "../../notices/opener.js";
import { archiveOptions, command, session } from "../command.js";
import { withArchive } from "../open-archive.js";
import { readConversation } from "../read-conversation.js";
import { settingsFrom } from "../settings.js";

export const opener = command({
  name: "opener",
  operands: "[SESSION|FILE]",
  summary: "Print a few lines to paste into a new chat, so that it can carry on.",
  options: { ...archiveOptions, session },
  async run([target], values, terminal) {
    const isFile =
      target !== undefined &&
      values.db === undefined &&
      (target === "-" || existsSync(target) || !terminal.host.env.TIDEMARK_DB);
    if (!isFile) {
      return withArchive("read", values, terminal, async (open) =>
        terminal.print(await openerOf(open.contextOf(open.find(target ?? values.session)))),
      );
    }
    const settings = checkOptions(schema, settingsFrom(values, terminal));
    const { recorded } = await readConversation(target, values.session, terminal);
    const messages = decodeSession(recorded);
    const { id: sessionId = idForFile(basename(target)), title } = recorded;
    const language = chosenLanguage(settings, messages);
    await terminal.print(
      formatOpener([digestFor(settings, messages)], { sessionId, title, language, isArchived: false }),
    );
  },
});
