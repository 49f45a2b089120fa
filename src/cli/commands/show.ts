import { textOf } from "../../../core/transcript/message.js";
import { eachMessage } from "../../archive/export-session.js";
import { storable } from "../../turn/input.js";
import { archiveOptions, command, session } from "../command.js";
import { withArchive } from "../open-archive.js";
import { resolveReference } from "../reference.js";
import { minute, oneLine } from "../wording.js";

export const show = command({
  name: "show",
  operands: "[SESSION] [N]",
  summary: "Print a session or some of its messages: chat-42, chat-42#17, chat-42#10-20.",
  options: { ...archiveOptions, session, json: { help: "Print each message exactly as it was given, one to a line." } },
  run: (words, values, terminal) =>
    withArchive("read", values, terminal, async (open) => {
      const { info, range } = resolveReference(open, words, values.session);
      const [first, last] = range ?? [1, info.messages];
      for await (const message of eachMessage(open.contextOf(info).archive, info.id, first, last)) {
        const heading = `${oneLine(info.id)}#${message.id}  ${message.role}  ${minute(message.at)}`;
        if (values.json) await terminal.printJsonText(JSON.stringify(storable(message.data, heading)));
        else await terminal.print(`${message.id === first ? "" : "\n"}${heading}\n${textOf(message)}`);
      }
    }),
});
