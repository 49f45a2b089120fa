import { oneOf, whole } from "../../adapters/config/codecs.js";
import { setting } from "../../adapters/config/setting.js";
import type { SearchHit, SearchOptions } from "../../core/ports/recall.js";
import { snippetOf } from "../../core/recall/best-passage.js";
import { checkOptions } from "../engine/runtime.js";
import type { SessionContext } from "../engine/session-context.js";
import { searchText } from "./search-text.js";

const searchOptions = { limit: setting(whole(0), 10, ""), scope: setting(oneOf("session", "all"), "session", "") };

/** `session.search`. */
export async function searchSession(
  { runtime, archive, key }: SessionContext,
  query: string,
  options?: SearchOptions,
): Promise<SearchHit[]> {
  runtime.queues.assertOpen();
  const { limit, scope } = checkOptions(searchOptions, options);
  const found = await searchText(archive, { query, limit, sessionId: scope === "all" ? undefined : key.id });
  return found.map(({ id, sessionId, score, text, span }) => ({
    id,
    sessionId,
    score,
    snippet: snippetOf(text, span),
  }));
}
