import { pageOf } from "../../core/recall/page-of.js";
import type { Fields } from "../../core/transcript/json.js";
import type { SessionContext } from "../engine/session-context.js";
import { fromMessage } from "../recall/archived.js";
import { isInPeriod, type SearchFilter } from "../recall/search-filter.js";
import { locateMessage } from "./locate.js";
import { listPage, showOpening } from "./show.js";

interface TranscriptRequest extends Pick<SearchFilter, "roles" | "from" | "to"> {
  /** The number of the message before the first to show. */
  readonly after: number;
  readonly limit: number;
  readonly tokens: number;
  readonly tokensEach: number;
  readonly charsEach?: number;
  readonly isCited?: boolean;
}

/** Messages of one session in order of arrival. `cursor` is the last one shown, if more follow. */
export async function transcriptPage(
  context: SessionContext,
  sessionId: string,
  request: TranscriptRequest,
): Promise<{ messages: Fields[]; cursor: number | undefined }> {
  const { after, limit, tokens, roles } = request;
  const { headers } = await context.archive.state(sessionId);
  const ids: number[] = [];
  for (let id = after + 1; id <= headers.length && ids.length <= limit; id++) {
    const header = headers[id - 1];
    if (header && isInPeriod(header.at, request) && (!roles || roles.includes(header.role))) ids.push(id);
  }
  const { shown, next } = await listPage(ids, { offset: 0, limit, tokens }, async (id) => {
    const item = fromMessage(sessionId, (await locateMessage(context, { sessionId, id })).message);
    return showOpening(context, item, pageOf(item.text, 0, request.tokensEach, request.charsEach), request.isCited);
  });
  return { messages: shown, cursor: next && ids[next.offset - 1] };
}
