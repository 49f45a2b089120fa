import { checkOptions } from "../../adapters/config/check-options.js";
import { oneOf, whole } from "../../adapters/config/codecs.js";
import { setting } from "../../adapters/config/setting.js";
import type { SearchHit, SearchOptions } from "../../core/ports/recall.js";
import { snippetOf } from "../../core/recall/best-passage.js";
import type { SessionContext } from "../engine/session-context.js";
import { searchRecall } from "./search-recall.js";

const searchOptions = { limit: setting(whole(0), 10, ""), scope: setting(oneOf("session", "all"), "session", "") };

/** `session.search`. */
export async function searchSession(
  context: SessionContext,
  query: string,
  options?: SearchOptions,
): Promise<SearchHit[]> {
  const { runtime, key } = context;
  runtime.queues.assertOpen();
  const { limit, scope } = checkOptions(searchOptions, options);
  const { found, warning } = await searchRecall(context, {
    query,
    limit,
    sessionId: scope === "all" ? undefined : key.id,
  });
  if (warning) runtime.emit(key, { type: "warning", ...warning });
  return found.map(({ id, sessionId, score, text, span }) => ({
    id,
    sessionId,
    score,
    snippet: snippetOf(text, span),
  }));
}
