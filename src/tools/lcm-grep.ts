import { orThrow } from "../../adapters/tidemark-error.js";
import { parseQuery } from "../../core/recall/parse-query.js";
import type { SessionContext } from "../engine/session-context.js";
import { phraseMatcher, regexMatcher, scanText } from "../recall/scan-text.js";
import type { SearchFilter } from "../recall/search-filter.js";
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
  refusal,
  required,
  role,
  text,
  time,
  unlisted,
} from "./arguments.js";
import { defineTool, type ToolFactory } from "./define-tool.js";
import { locateSession, reachNote } from "./locate.js";
import { noteOf } from "./note-of.js";
import { listPage, showHit } from "./show.js";

const shape = {
  query: required(text, 'Words to rank by; "quoted words" must occur exactly'),
  mode: defaulted(choice(["full_text", "phrase", "regex"], ["semantic", "hybrid"]), "full_text"),
  sort: defaulted(choice(["relevance", "recency"], ["hybrid"]), "relevance"),
  session_scope: optional(choice(["current", "all"], ["session"])),
  session_id: optional(text),
  role: optional(role),
  source: optional(text, "Platform, e.g. cli"),
  time_from: optional(time("start"), 'ISO date, or an age such as "7d"'),
  time_to: optional(time("end")),
  limit: defaulted(integer(1, 200), 10),
  offset: defaulted(integer(0), 0),
  conversation_id: unlisted(optional(text)),
  // Large payloads are messages like any other, so they are searched whatever this says.
  content_scope: unlisted(optional(choice(["history", "externalized", "both"]))),
  externalized_refs: unlisted(optional(list(messageReference))),
};

type Args = Decoded<typeof shape>;

/** Everything is somewhat like a query, so sorting by time takes only this many of the best. */
const RECENT_OF_BEST = 20;

const shapeByMeaning = {
  ...shape,
  mode: defaulted(
    choice(["full_text", "phrase", "regex", "semantic", "hybrid"]),
    "full_text",
    "semantic finds other wordings; hybrid adds that to full_text",
  ),
};

const grepWith = (modes: typeof shape) =>
  defineTool({
    description:
      "Search the archive of this conversation, including tool output and all that was summarised away. Use it before guessing at an earlier detail. Returns snippets; lcm_expand reads a hit in full.",
    arguments: modes,
    async run(context, args) {
      const filter = await filterOf(context, args);
      const { found, warning } = await search(context, filter, args);
      const { shown, next } = await listPage(found, args, (hit) => showHit(context, hit));
      const note = noteOf(
        isByMeaning(args) && !context.runtime.meaning && "No embedder is configured, so this is a full-text search.",
        warning?.message,
        found.length === 0 && 'Nothing matches. Try other words, fewer filters, or mode "phrase" for a part of a word.',
        found.length === 0 &&
          filter.sessionId !== undefined &&
          context.archive.hasOwner &&
          'session_scope "all" searches earlier conversations too.',
        filter.sessionId === undefined && reachNote(context),
      );
      return { results: shown, note, next };
    },
  });

/** The schema offers the modes by meaning only where they work. */
export const lcmGrep: ToolFactory = (name, context) =>
  grepWith(context.runtime.meaning ? shapeByMeaning : shape)(name, context);

const isByMeaning = ({ mode }: Args): boolean => mode === "semantic" || mode === "hybrid";

async function filterOf(context: SessionContext, args: Args): Promise<SearchFilter> {
  const named = args.session_id ?? args.conversation_id;
  if (args.session_scope === "session" && named === undefined)
    throw refusal('session_scope "session" needs a session_id.');
  const { id } = await locateSession(context, named);
  const isEverywhere = named === undefined && args.session_scope === "all";
  const only = args.externalized_refs;
  return {
    sessionId: isEverywhere ? undefined : id,
    include: isEverywhere || args.time_from !== undefined || args.time_to !== undefined ? "messages" : "all",
    roles: args.role && [args.role],
    from: args.time_from,
    to: args.time_to,
    source: args.source,
    admits: only && ((sessionId, found) => only.some((ref) => ref.id === found && (ref.sessionId ?? id) === sessionId)),
  };
}

async function search(context: SessionContext, filter: SearchFilter, args: Args): Promise<Recalled> {
  const { archive, runtime } = context;
  const { query, mode } = args;
  const limit = args.offset + args.limit + 1;
  if (mode === "regex") return { found: await scanText(archive, await regexMatcher(query), filter, limit) };
  // The index holds no symbols, so a query of nothing else is looked for as it stands.
  if (mode === "phrase" || orThrow(parseQuery(query)).terms.length === 0) {
    const phrase = /^"[^"\s][^"]*"$/.test(query) ? query.slice(1, -1) : query;
    return { found: await scanText(archive, phraseMatcher(phrase), filter, limit) };
  }
  const request = { ...filter, query, limit, requirePhrases: true };
  const isByTime = args.sort === "recency";
  if (!isByMeaning(args) || !runtime.meaning)
    return { found: await searchText(archive, { ...request, order: isByTime ? "newest" : "relevance" }) };
  const arms = mode === "semantic" ? "vectors" : "both";
  const { found, warning } = await searchRecall(context, {
    ...request,
    arms,
    limit: isByTime ? RECENT_OF_BEST : limit,
  });
  return { found: isByTime ? found.toSorted((a, b) => b.at - a.at || b.id - a.id) : found, warning };
}
