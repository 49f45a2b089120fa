import { searchRecall } from "../recall/search-recall.js";
import {
  choice,
  defaulted,
  flag,
  integer,
  list,
  messageReference,
  number,
  optional,
  required,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { reachNote } from "./locate.js";
import { noteOf } from "./note-of.js";
import { listPage, MOST_TOKENS, PASSAGE_CHARS, SNIPPET_CHARS, showHit } from "./show.js";

/** Fixed, so that the pages of one search agree. */
const CANDIDATES = 100;
const INCLUDE = { all: "all", summaries: "summaries", verbatim: "messages" } as const;

export const lcmRecall = defineTool({
  description:
    "Recall from all of the user's conversations, this one included: the best messages and summaries for a question. lcm_expand reads a hit in full.",
  arguments: {
    query: required(text, "A question or keywords"),
    limit: defaulted(integer(1, 25), 8),
    offset: defaulted(integer(0), 0),
    scope_bias: defaulted(number(0, 1), 0.5, "0 to 1: how much to favour this conversation"),
    include: defaulted(choice(["all", "summaries", "verbatim"]), "all"),
    detail: defaulted(choice(["snippets", "answer_ready"]), "snippets", "answer_ready gives longer passages"),
    seen_refs: defaulted(list(messageReference), [], "store_ids to leave out"),
    // Every hit has its time.
    include_occurrence_time: unlisted(optional(flag)),
  },
  async run(context, args) {
    const { key } = context;
    const { found, warning } = await searchRecall(context, {
      query: args.query,
      limit: CANDIDATES,
      scopeBias: args.scope_bias,
      include: INCLUDE[args.include],
      admits: (sessionId, id) =>
        !args.seen_refs.some((seen) => seen.id === id && (seen.sessionId ?? key.id) === sessionId),
    });
    const chars = args.detail === "answer_ready" ? PASSAGE_CHARS : SNIPPET_CHARS;
    const { shown, next } = await listPage(found, { ...args, tokens: MOST_TOKENS }, (hit) =>
      showHit(context, hit, chars),
    );
    return { results: shown, note: noteOf(warning?.message, reachNote(context)), next };
  },
});
