import { createSession } from "../../engine/create-session.js";
import { archiveOptions, command, session, usageError } from "../command.js";
import { withArchive } from "../open-archive.js";
import { resolveReference } from "../reference.js";

const pinning = (name: "pin" | "unpin", summary: string, done: string) =>
  command({
    name,
    operands: "[SESSION] N",
    summary,
    options: { ...archiveOptions, session },
    async run(words, values, terminal) {
      const reference = await withArchive("write", values, terminal, async (open) => {
        const { info, range } = resolveReference(open, words, values.session);
        if (!range || range[0] !== range[1]) throw usageError("name one message, as in chat-42#17.");
        await createSession(open.contextOf(info))[name](range[0]);
        return `${info.id}#${range[0]}`;
      });
      await terminal.print(`${done} ${reference}.`);
    },
  });

export const pin = pinning("pin", "Keep a message in the view through every later compaction.", "Pinned");
export const unpin = pinning("unpin", "Let a pinned message be compacted again.", "Unpinned");
