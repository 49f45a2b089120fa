import { pageOf, replyTokens } from "../../core/recall/page-of.js";
import type { Reference } from "../../core/recall/reference.js";
import type { Fields } from "../../core/transcript/json.js";
import { toIds } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import { fromMessage, fromSummary } from "../recall/archived.js";
import { storable } from "../turn/input.js";
import {
  type Decoded,
  defaulted,
  flag,
  integer,
  messageReference,
  nodeReference,
  optional,
  refusal,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool, type Reply } from "./define-tool.js";
import { locateMessage, locateNode } from "./locate.js";
import { MOST_TOKENS, PAGE_TOKENS, showContent, showNode } from "./show.js";

/** About what the fields around a text cost. */
const FRAME_TOKENS = 60;

const shape = {
  store_id: optional(messageReference, 'A message: "#17", or "chat-42#17" in another session'),
  node_id: optional(nodeReference, "A summary node"),
  session_id: optional(text),
  content_offset: optional(integer(0)),
  source_offset: defaulted(integer(0), 0),
  max_tokens: defaulted(integer(1, MOST_TOKENS), PAGE_TOKENS),
  externalized_ref: unlisted(optional(messageReference)),
  source_limit: unlisted(defaulted(integer(1), Infinity)),
  include_exact_ref: unlisted(defaulted(flag, false)),
  raw: unlisted(defaulted(flag, false)),
};

type Args = Decoded<typeof shape>;

export const lcmExpand = defineTool({
  description:
    "Read archived originals word for word: the message behind any (#N), or the messages or summaries below a summary node. Pass a reply's `next` as the arguments for the next page.",
  arguments: shape,
  async run(context, args) {
    const message = args.store_id ?? args.externalized_ref;
    if (message && !args.node_id) return expandMessage(context, message, args);
    if (args.node_id && !message) return expandNode(context, args.node_id, args);
    throw refusal('Pass either store_id, such as "#17" for the message (#17), or node_id, such as 5 for "node 5".');
  },
});

async function expandMessage(context: SessionContext, reference: Reference, args: Args): Promise<Reply> {
  const { sessionId, message } = await locateMessage(context, reference, args.session_id);
  const readable = fromMessage(sessionId, message);
  const item = args.raw ? { ...readable, text: JSON.stringify(storable(message.data, "message")) } : readable;
  const offset = args.content_offset ?? reference.span?.start ?? 0;
  if (offset > item.text.length) throw refusal(`content_offset: the message has only ${item.text.length} characters.`);
  const span = pageOf(item.text, offset, args.max_tokens);
  return {
    ...showContent(context, item, span, args.include_exact_ref && !args.raw),
    next: span.end < item.text.length ? { content_offset: span.end } : undefined,
  };
}

async function expandNode(context: SessionContext, reference: Reference, args: Args): Promise<Reply> {
  const { sessionId, node } = await locateNode(context, reference, args.session_id);
  const ids = node.children.length > 0 ? node.children : toIds(node.messages);
  if (args.source_offset > ids.length) throw refusal(`source_offset: the node has only ${ids.length} sources.`);
  const load = async (id: number) => {
    if (node.children.length === 0) {
      return { item: fromMessage(sessionId, (await locateMessage(context, { sessionId, id })).message) };
    }
    const child = (await locateNode(context, { sessionId, id })).node;
    return { item: fromSummary(sessionId, child), facts: showNode(child) };
  };

  const sources: Fields[] = [];
  let [index, offset, left] = [args.source_offset, args.content_offset ?? 0, args.max_tokens];
  while (index < ids.length && sources.length < args.source_limit && (left > FRAME_TOKENS || sources.length === 0)) {
    const { item, facts } = await load(ids[index] ?? 0);
    const span = pageOf(item.text, offset, Math.max(left - FRAME_TOKENS, left / 2));
    const isWhole = span.end === item.text.length;
    // A text is only cut if it has a page to itself.
    if (!isWhole && sources.length > 0) break;
    sources.push({ ...facts, ...showContent(context, item, span, args.include_exact_ref) });
    left -= replyTokens(sources.at(-1));
    [index, offset] = isWhole ? [index + 1, 0] : [index, span.end];
    if (!isWhole) break;
  }
  const next = index < ids.length ? { source_offset: index, content_offset: offset } : undefined;
  return { ...showNode(node), total_sources: ids.length, sources, next };
}
