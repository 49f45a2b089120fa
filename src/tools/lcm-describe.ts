import { openingOf } from "../../core/recall/best-passage.js";
import { pageOf } from "../../core/recall/page-of.js";
import type { Reference } from "../../core/recall/reference.js";
import { headerOf } from "../../core/session/state.js";
import type { SessionContext } from "../engine/session-context.js";
import { fromMessage } from "../recall/archived.js";
import { shownCompaction } from "../recall/session-status.js";
import { defaulted, integer, messageReference, nodeReference, optional, text, unlisted } from "./arguments.js";
import { defineTool, type Reply } from "./define-tool.js";
import { locateMessage, locateNode, locateSession } from "./locate.js";
import { listPage, PAGE_TOKENS, SNIPPET_CHARS, showNode, showOpening } from "./show.js";

const MOST_NODES = 50;

export const lcmDescribe = defineTool({
  description:
    "Size up a part of the archive before expanding it: a summary node with its text and children, or a message with its size and opening. With no arguments, the top summary nodes of this conversation.",
  arguments: {
    node_id: optional(nodeReference),
    store_id: optional(messageReference, 'e.g. "#17"'),
    session_id: optional(text),
    offset: defaulted(integer(0), 0),
    externalized_ref: unlisted(optional(messageReference)),
  },
  async run(context, { node_id, store_id, externalized_ref, session_id, offset }) {
    const message = store_id ?? externalized_ref;
    if (node_id) return describeNode(context, node_id, session_id, offset);
    if (message) return describeMessage(context, message, session_id);
    const { id, title, messages } = await locateSession(context, session_id);
    const state = await context.archive.state(id);
    const { shown, next } = await listNodes(context, id, shownCompaction(state)?.frontier ?? [], offset);
    return { session_id: id, title, messages, summary_nodes: state.summaries, top_nodes: shown, next };
  },
});

async function describeNode(
  context: SessionContext,
  reference: Reference,
  session: string | undefined,
  offset: number,
): Promise<Reply> {
  const { sessionId, node } = await locateNode(context, reference, session);
  const { shown, next } = await listNodes(context, sessionId, node.children, offset);
  const summary = openingOf(node.text, pageOf(node.text, 0, 2 * PAGE_TOKENS).end);
  return {
    ...showNode(node),
    method: node.method,
    sources: node.sources.slice(0, MOST_NODES),
    summary,
    children: shown,
    next,
  };
}

async function describeMessage(
  context: SessionContext,
  reference: Reference,
  session: string | undefined,
): Promise<Reply> {
  const { sessionId, message } = await locateMessage(context, reference, session);
  const item = fromMessage(sessionId, message);
  return {
    ...showOpening(context, item, pageOf(item.text, 0, PAGE_TOKENS, SNIPPET_CHARS)),
    total_chars: item.text.length,
    tokens: headerOf(await context.archive.state(sessionId), message.id).tokens,
    parts: [...new Set(message.parts.map((part) => (part.type === "media" ? part.kind : part.type)))],
    source: message.source,
  };
}

const listNodes = (context: SessionContext, sessionId: string, ids: readonly number[], offset: number) =>
  listPage(ids, { offset, limit: MOST_NODES }, async (id) => {
    const { node } = await locateNode(context, { sessionId, id });
    return { ...showNode(node), preview: openingOf(node.text) };
  });
