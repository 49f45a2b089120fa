import { parseReference } from "../../core/recall/reference.js";
import {
  defaulted,
  flag,
  integer,
  type Kind,
  list,
  messageReference,
  optional,
  required,
  role,
  text,
  time,
  unlisted,
} from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { locateSession } from "./locate.js";
import { MOST_TOKENS } from "./show.js";
import { transcriptPage } from "./transcript-page.js";

/** A message's number, or 0 for the start. */
const cursor: Kind<number> = {
  ...messageReference,
  schema: { type: "integer" },
  read: (given, clock) => parseReference(text.read(given, clock))?.id,
};

export const lcmLoadSession = defineTool({
  description:
    "Read a conversation's messages in order, a page at a time. Pass a reply's `next` as the arguments for the next page.",
  arguments: {
    session_id: required(text),
    after_store_id: defaulted(cursor, 0, "Start after this message"),
    limit: defaulted(integer(1, 200), 100),
    max_content_chars: defaulted(integer(1, 20_000), 4_000, "Per message"),
    roles: optional(list(role)),
    time_from: optional(time("start"), 'ISO date, or an age such as "7d"'),
    time_to: optional(time("end")),
    include_exact_ref: unlisted(defaulted(flag, false)),
  },
  async run(context, args) {
    const { id, title, messages: total } = await locateSession(context, args.session_id);
    const { messages, cursor: last } = await transcriptPage(context, id, {
      after: args.after_store_id,
      limit: args.limit,
      tokens: MOST_TOKENS,
      tokensEach: MOST_TOKENS,
      charsEach: args.max_content_chars,
      roles: args.roles,
      from: args.time_from,
      to: args.time_to,
      isCited: args.include_exact_ref,
    });
    const next = last ? { after_store_id: last } : undefined;
    return { session_id: id, title, total_messages: total, messages, next_cursor: last, next };
  },
});
