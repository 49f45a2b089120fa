import { openingOf } from "../../core/recall/best-passage.js";
import type { Reference } from "../../core/recall/reference.js";
import { proseOf } from "../../core/transcript/message.js";
import type { SessionContext } from "../engine/session-context.js";
import { type Recalled, searchRecall } from "../recall/search-recall.js";
import { searchText } from "../recall/search-text.js";
import {
  choice,
  type Decoded,
  defaulted,
  integer,
  list,
  messageReference,
  optional,
  role,
  text,
  time,
  unlisted,
} from "./arguments.js";
import { defineTool, type Reply } from "./define-tool.js";
import { locateMessage, locateSession, reachNote } from "./locate.js";
import { noteOf } from "./note-of.js";
import { listPage, MOST_TOKENS, PAGE_TOKENS, PASSAGE_CHARS, SNIPPET_CHARS, showHit, showSession } from "./show.js";
import { transcriptPage } from "./transcript-page.js";

const PREVIEW_CHARS = 160;
/** How far into a session its first request is looked for. */
const OPENING_MESSAGES = 4;

const shape = {
  query: optional(text, "Keywords or a question"),
  session_id: optional(text),
  around_message_id: optional(messageReference, 'e.g. "#17"'),
  window: defaulted(integer(0, 20), 5, "Messages on each side"),
  after: optional(time("start"), 'ISO date, or an age such as "7d"'),
  before: optional(time("end")),
  limit: optional(integer(1, 50)),
  offset: defaulted(integer(0), 0),
  sort: unlisted(defaulted(choice(["relevance", "newest", "oldest"]), "relevance")),
  detail: unlisted(defaulted(choice(["adaptive", "full"]), "adaptive")),
  role_filter: unlisted(optional(list(role))),
  exclude_session_ids: unlisted(defaulted(list(text), [])),
};

type Args = Decoded<typeof shape>;

export const sessionSearch = defineTool({
  description:
    "Search or browse this and the user's earlier conversations. query finds messages; around_message_id shows one in context; session_id alone reads that session; no arguments lists recent sessions. Pass a reply's `next` as the arguments for more.",
  arguments: shape,
  run(context, args) {
    if (args.around_message_id) return scroll(context, args.around_message_id, args);
    if (args.query !== undefined) return find(context, args.query, args);
    return args.session_id === undefined ? recent(context, args) : read(context, args.session_id, args);
  },
});

async function find(context: SessionContext, query: string, args: Args): Promise<Reply> {
  const { offset, limit = 8, session_id: sessionId } = args;
  await locateSession(context, sessionId);
  const search = {
    query,
    sessionId,
    limit: offset + limit + 1,
    roles: args.role_filter,
    from: args.after,
    to: args.before,
    admits: (id: string) => !args.exclude_session_ids.includes(id),
  };
  const { found, warning }: Recalled =
    args.sort === "relevance"
      ? await searchRecall(context, search)
      : { found: await searchText(context.archive, { ...search, order: args.sort }) };
  const { shown, next } = await listPage(found, { offset, limit }, async (hit) => ({
    ...showHit(context, hit, args.detail === "full" ? PASSAGE_CHARS : SNIPPET_CHARS),
    title: (await locateSession(context, hit.sessionId)).title,
  }));
  return { results: shown, note: noteOf(warning?.message, sessionId === undefined && reachNote(context)), next };
}

async function scroll(context: SessionContext, anchor: Reference, { session_id, window }: Args): Promise<Reply> {
  const { sessionId, message } = await locateMessage(context, anchor, session_id);
  const { messages: count } = await locateSession(context, sessionId);
  const [first, last] = [Math.max(1, message.id - window), Math.min(count, message.id + window)];
  const limit = last - first + 1;
  const request = { after: first - 1, limit, tokens: MOST_TOKENS, tokensEach: Math.floor(PAGE_TOKENS / limit) };
  const { messages, cursor } = await transcriptPage(context, sessionId, request);
  return {
    session_id: sessionId,
    messages,
    messages_before: first - 1,
    messages_after: count - (cursor ?? count),
    // Reading on from here neither skips nor repeats a message.
    next: cursor
      ? { session_id: sessionId, offset: cursor, query: undefined, around_message_id: undefined, window: undefined }
      : undefined,
  };
}

async function read(context: SessionContext, sessionId: string, args: Args): Promise<Reply> {
  const { title, messages: total } = await locateSession(context, sessionId);
  const { messages, cursor } = await transcriptPage(context, sessionId, {
    after: args.offset,
    limit: args.limit ?? 20,
    tokens: PAGE_TOKENS,
    tokensEach: PAGE_TOKENS / 8,
    roles: args.role_filter,
    from: args.after,
    to: args.before,
  });
  return {
    session_id: sessionId,
    title,
    total_messages: total,
    messages,
    next: cursor ? { offset: cursor } : undefined,
  };
}

async function recent(context: SessionContext, args: Args): Promise<Reply> {
  const { offset, limit = 10, after = -Infinity, before = Infinity } = args;
  const sessions = (await context.archive.sessions()).filter(
    ({ id, createdAt, updatedAt }) =>
      updatedAt >= after && createdAt <= before && !args.exclude_session_ids.includes(id),
  );
  if (args.sort === "oldest") sessions.reverse();
  const { shown, next } = await listPage(sessions, { offset, limit }, async (session) => {
    const opening = (await context.archive.messages(session.id, 1, OPENING_MESSAGES)).find(
      ({ role }) => role === "user",
    );
    const preview = opening && openingOf(proseOf(opening), PREVIEW_CHARS);
    return { ...showSession(context, session), preview };
  });
  return { sessions: shown, note: reachNote(context), next };
}
