import type { SummaryNode } from "../../core/compaction/graph.js";
import type { SessionInfo } from "../../core/ports/store.js";
import { around, type Span, snippetOf } from "../../core/recall/best-passage.js";
import { replyTokens } from "../../core/recall/page-of.js";
import { showReference } from "../../core/recall/reference.js";
import type { Fields } from "../../core/transcript/json.js";
import { showSpan } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import type { Archived } from "../recall/archived.js";
import { isoTime } from "../recall/iso-time.js";
import type { Found } from "../recall/search-text.js";

// How replies spell what is in the archive. The keys that identify a thing are the arguments that lcm_expand takes.

/** The size of a reply that lists things. */
export const PAGE_TOKENS = 4_000;
/** The most that a model can ask for in one reply. */
export const MOST_TOKENS = 12_000;
export const SNIPPET_CHARS = 300;
/** For hits that should answer a question without another call. */
export const PASSAGE_CHARS = 2_400;

type Item = Pick<Archived, "sessionId" | "id">;

export const identify = ({ key }: SessionContext, { sessionId, id }: Item): Fields =>
  id > 0
    ? { store_id: showReference({ sessionId, id }, key.id) }
    : { node_id: -id, session_id: sessionId === key.id ? undefined : sessionId };

const showItem = (context: SessionContext, item: Archived): Fields => ({
  ...identify(context, item),
  session_id: item.sessionId === context.key.id ? undefined : item.sessionId,
  role: item.role,
  time: isoTime(item.at),
});

export function showHit(context: SessionContext, hit: Found, chars = SNIPPET_CHARS): Fields {
  const place = { content_offset: around(hit.text, hit.span, chars).start, total_chars: hit.text.length };
  return {
    ...showItem(context, hit),
    snippet: snippetOf(hit.text, hit.span, chars),
    ...(hit.text.length > chars && place),
  };
}

/** A part of a text, exactly as it is. `isCited` adds the reference to that very span. */
export const showContent = (context: SessionContext, item: Archived, span: Span, isCited = false): Fields => ({
  ...showItem(context, item),
  content: item.text.slice(span.start, span.end),
  ...(span.end - span.start < item.text.length && { content_offset: span.start, total_chars: item.text.length }),
  ...(isCited && item.id > 0 && { exact_ref: showReference({ ...item, span }, context.key.id) }),
});

/** The start of a text, with the call that reads on if there is more. */
export const showOpening = (context: SessionContext, item: Archived, span: Span, isCited = false): Fields => ({
  ...showContent(context, item, span, isCited),
  ...(span.end < item.text.length && {
    rest: { tool: "lcm_expand", ...identify(context, item), content_offset: span.end },
  }),
});

export const showNode = (node: SummaryNode): Fields => ({
  node_id: node.id,
  depth: node.depth,
  messages: showSpan(node.messages),
  source_tokens: node.sourceTokens,
  from: isoTime(node.earliestAt),
  to: isoTime(node.latestAt),
});

export const showSession = ({ key }: SessionContext, session: SessionInfo): Fields => ({
  session_id: session.id,
  current: session.id === key.id || undefined,
  title: session.title,
  source: session.platform,
  parent: session.parent,
  messages: session.messages,
  started: isoTime(session.createdAt),
  last_active: isoTime(session.updatedAt),
});

/** Up to `limit` items from `offset` on, as many as fit a reply, and the offset of the next page if there is one. */
export async function listPage<Value>(
  items: readonly Value[],
  {
    offset,
    limit,
    tokens = PAGE_TOKENS,
  }: { readonly offset: number; readonly limit: number; readonly tokens?: number },
  show: (item: Value) => Fields | Promise<Fields>,
): Promise<{ shown: Fields[]; next: { offset: number } | undefined }> {
  const shown: Fields[] = [];
  let left = tokens;
  for (const item of items.slice(offset, offset + limit)) {
    const fields = await show(item);
    left -= replyTokens(fields);
    if (left < 0 && shown.length > 0) break;
    shown.push(fields);
  }
  const end = offset + shown.length;
  return { shown, next: end < items.length ? { offset: end } : undefined };
}
