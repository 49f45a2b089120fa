import { orThrow } from "../../adapters/tidemark-error.js";
import { bestPassage, snippetOf } from "../../core/recall/best-passage.js";
import { indexMessage } from "../../core/recall/index-entry.js";
import { parseQuery, type Query } from "../../core/recall/parse-query.js";
import { rank } from "../../core/recall/rank.js";
import { recallRemover, searchableText } from "../../core/recall/searchable-text.js";
import { type NumberedMessage, textOf } from "../../core/transcript/message.js";
import { pacer } from "./pacer.js";

export interface Matches {
  readonly query: Query;
  /** How telling each of the query's terms is. */
  readonly weights: ReadonlyMap<string, number>;
  /** Best first. */
  readonly hits: readonly { readonly id: number; readonly snippet: string }[];
}

export const MOST_HITS = 24;

type Index = Map<string, { sessionId: ""; ids: number[]; payloads: number[] }>;

/** The archive's ranking over messages in memory, for a page that has no store. It indexes them on first use. */
export function messageSearch(messages: readonly NumberedMessage[]): (text: string) => Promise<Matches> {
  let indexing: Promise<Index> | undefined;
  return async (text) => {
    const query = orThrow(parseQuery(text));
    indexing ??= indexOf(messages);
    const index = await indexing;
    const postings = query.terms.map(({ term }) => [index.get(term) ?? []].flat());
    const { weights, best, likelyExact } = rank(query, postings, { total: messages.length, include: "messages" });
    const exact = query.words.length > 1 ? likelyExact(MOST_HITS) : [];
    const scores = new Map([...best(MOST_HITS), ...exact].map(({ id, score }) => [id, score]));
    const hits = [...scores].flatMap(([id, score]) => {
      const message = messages[id - 1];
      if (!message) return [];
      const passage = bestPassage(searchableText(message), query, weights);
      return { id, score: score + passage.bonus, snippet: snippetOf(textOf(message), passage, 220) };
    });
    return { query, weights, hits: hits.sort((a, b) => b.score - a.score).slice(0, MOST_HITS) };
  };
}

async function indexOf(messages: readonly NumberedMessage[]): Promise<Index> {
  const index: Index = new Map();
  const withoutRecall = recallRemover();
  const pause = pacer();
  for (const message of messages) {
    const { id, terms, payloads } = indexMessage(withoutRecall(message));
    for (const [at, term] of terms.entries()) {
      const postings = index.get(term) ?? { sessionId: "", ids: [], payloads: [] };
      index.set(term, postings);
      postings.ids.push(id);
      postings.payloads.push(payloads[at] ?? 0);
    }
    await pause();
  }
  return index;
}
