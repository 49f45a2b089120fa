import { hasCode, orThrow } from "../../adapters/tidemark-error.js";
import type { Warning } from "../../core/ports/session.js";
import { ARM_DEPTH, fuse } from "../../core/recall/meaning/fuse.js";
import { literalHits } from "../../core/recall/meaning/literal-hits.js";
import { hasPhrases, parseQuery } from "../../core/recall/parse-query.js";
import type { SessionContext } from "../engine/session-context.js";
import type { VectorResult } from "./meaning/compare-vectors.js";
import { type Found, searchText, type TextSearch } from "./search-text.js";

/** Similarities differ much less than full-text scores, so a bias moves them less. */
const VECTOR_BIAS = 0.2;
/** The last turn is usually still being embedded. Where full text covers it, that is not worth a warning. */
const USUAL_LAG = 16;

export interface RecallSearch extends Omit<TextSearch, "order"> {
  /** Default: both. */
  readonly arms?: "both" | "vectors" | undefined;
  /** From 0 (the default) to 1: how much the asking session is favoured. */
  readonly scopeBias?: number | undefined;
}

export interface Recalled {
  readonly found: readonly Found[];
  /** Why an engine with an embedder answered from full text alone, or searched only a part by meaning. */
  readonly warning?: Warning | undefined;
}

/** The best hits by all that the engine has: full text, fused with vectors if there is an embedder. */
export async function searchRecall({ runtime, archive, key }: SessionContext, search: RecallSearch): Promise<Recalled> {
  const { limit, scopeBias = 0, arms = "both" } = search;
  const query = orThrow(parseQuery(search.query));
  // Within each arm: on fused scores, which are close, it would bury every other session under this one's noise.
  const favour = (sessionId: string, share = 1) => (sessionId === key.id ? 1 + share * scopeBias : 1);
  const byText = async (count: number) => {
    const found = await searchText(archive, { ...search, limit: count });
    const favoured = found.map((hit) => ({ ...hit, score: hit.score * favour(hit.sessionId) }));
    return scopeBias > 0 ? favoured.sort((a, b) => b.score - a.score) : found;
  };
  if (!runtime.meaning || query.terms.length === 0 || limit === 0) return { found: await byText(limit) };

  const textAlone = async (code: string, why: string) => ({
    found: await byText(limit),
    warning: { code, message: `${why} This is a full-text search.` },
  });
  let vectors: VectorResult;
  try {
    vectors = await runtime.meaning.search(archive, {
      ...search,
      query: String(runtime.privacy.redact(search.query)),
      limit: arms === "vectors" ? limit : ARM_DEPTH,
      favour: (sessionId) => favour(sessionId, VECTOR_BIAS),
      accepts: ({ searchable }) => !search.requirePhrases || hasPhrases(searchable, query),
    });
  } catch (error) {
    if (hasCode(error, "EMBEDDER_FAILED")) return textAlone(error.code, error.message);
    throw error;
  }
  const { total, embedded, isEmbedded } = vectors;
  if (embedded === 0 && total > 0) return textAlone("VECTORS_MISSING", "No message has vectors from this model yet.");

  const lacking = total - embedded;
  const warning = (least: number) =>
    lacking < least
      ? undefined
      : {
          code: "VECTORS_MISSING",
          message: `${lacking} of ${total} messages have no vectors yet, so only their words find them.`,
        };
  if (arms === "vectors") return { found: vectors.found, warning: warning(1) };
  const text = await byText(Math.max(limit, ARM_DEPTH));
  const literal = literalHits(text.slice(0, ARM_DEPTH), search.query, query);
  const found = fuse<Found>({ text, literal, vectors: vectors.found, isEmbedded }, runtime.now()).slice(0, limit);
  return { found, warning: warning(USUAL_LAG) };
}
