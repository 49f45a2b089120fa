import { orThrow } from "../../adapters/tidemark-error.js";
import type { Postings } from "../../core/ports/store.js";
import { bestPassage, type Passage, type Span } from "../../core/recall/best-passage.js";
import { eachTerm } from "../../core/recall/each-term.js";
import { hasPhrases, parseQuery, type Query } from "../../core/recall/parse-query.js";
import { type Ranking, rank } from "../../core/recall/rank.js";
import { type Candidate, hitKey } from "../../core/recall/scoreboard.js";
import { sumOf } from "../../core/sum-of.js";
import type { Archive } from "../archive/archive.js";
import { type Archived, loadArchived } from "./archived.js";
import { headersOf } from "./headers-of.js";
import { isInPeriod, passes, type SearchFilter } from "./search-filter.js";

/** How many of the index's best are ranked again by their text. Fixed, so that pages of one search agree. */
const REREAD = 24;

export interface TextSearch extends SearchFilter {
  readonly query: string;
  readonly limit: number;
  /** Default: relevance. By time, only what holds as many of the query's words as any text does is a hit. */
  readonly order?: "relevance" | "newest" | "oldest" | undefined;
  /** Whether what the query puts in double quotes has to be in every hit. */
  readonly requirePhrases?: boolean | undefined;
}

export interface Found extends Archived {
  readonly score: number;
  /** Where `text` matches best. */
  readonly span: Span;
}

/** Full-text search: the index proposes, and the texts of the best candidates decide. */
export async function searchText(archive: Archive, search: TextSearch): Promise<Found[]> {
  const { limit, order = "relevance", include = "messages" } = search;
  const query = orThrow(parseQuery(search.query));
  if (query.terms.length === 0 || limit === 0) return [];
  const terms = query.terms.map(({ term }) => term);
  const [sessions, postings] = await Promise.all([
    archive.sessions(search.sessionId),
    archive.postings(terms, search.sessionId),
  ]);
  const total = sumOf(sessions, ({ messages }) => messages);
  const isQuoted = Boolean(search.requirePhrases) && query.phrases.length > 0;
  const ranking = rank(query, postings, {
    total,
    include,
    roles: search.roles,
    fullest: order !== "relevance" && !isQuoted,
  });

  const timeOf = clockOf(archive);
  const isTimed = search.from !== undefined || search.to !== undefined;
  const mayHoldPhrases = isQuoted ? phraseSieve(query, postings) : undefined;
  const examine = async (candidate: Candidate) => {
    const { sessionId, id, score } = candidate;
    if (search.admits?.(sessionId, id) === false || mayHoldPhrases?.(candidate) === false) return undefined;
    if (isTimed && !isInPeriod(await timeOf(candidate), search)) return undefined;
    const item = await loadArchived(archive, sessionId, id);
    if (!item || !passes(item, search) || (isQuoted && !hasPhrases(item.searchable, query))) return undefined;
    return { ...item, score, span: bestPassage(item.searchable, query, ranking.weights) };
  };
  const examined = new Map<string, ReturnType<typeof examine>>();
  const read = (candidate: Candidate) => examined.get(hitKey(candidate)) ?? examine(candidate);

  const reread = order === "relevance" && query.words.length > 1 ? REREAD : 0;
  const wanted = Math.max(limit, reread);
  const found = new Map<string, Found & { span: Passage }>();
  // However many texts scatter the same words, those with the exact phrase get a place.
  for (const candidate of reread > 0 ? ranking.likelyExact(2 * reread) : []) {
    if (found.size >= reread) break;
    examined.set(hitKey(candidate), examine(candidate));
    const hit = await read(candidate);
    if (hit?.span.isExact) found.set(hitKey(hit), hit);
  }
  for (const candidate of order === "relevance" ? byScore(ranking, wanted) : await byTime(ranking, order, timeOf)) {
    if (found.size >= wanted) break;
    const hit = found.has(hitKey(candidate)) ? undefined : await read(candidate);
    if (hit) found.set(hitKey(hit), hit);
  }
  const hits = [...found.values()];
  const best = hits.slice(0, reread).map((hit) => ({ ...hit, score: hit.score + hit.span.bonus }));
  return [...best.sort((a, b) => b.score - a.score), ...hits.slice(reread)].slice(0, limit);
}

/** Tells from the index alone what may hold the query's phrases, so that the rest need not be read. */
function phraseSieve(query: Query, postings: readonly (readonly Postings[])[]): (candidate: Candidate) => boolean {
  const quoted = new Set<string>();
  eachTerm(query.phrases.join(" "), (term, _start, _end, isCompound) => isCompound || quoted.add(term));
  const holders = postings
    .filter((_, index) => quoted.has(query.terms[index]?.term ?? ""))
    .map((lists) => new Set(lists.flatMap(({ sessionId, ids }) => ids.map((id) => hitKey({ sessionId, id })))));
  return (candidate) => holders.every((holder) => holder.has(hitKey(candidate)));
}

/** All candidates, best first, sorted only as far as they are taken. */
function* byScore(ranking: Ranking, batch: number): Generator<Candidate> {
  for (let [done, count] = [0, batch]; ; [done, count] = [count, count * 8]) {
    const best = ranking.best(count);
    yield* best.slice(done);
    if (best.length < count) return;
  }
}

type Clock = (candidate: Candidate) => Promise<number>;

async function byTime(ranking: Ranking, order: "newest" | "oldest", timeOf: Clock): Promise<Candidate[]> {
  const timed = [];
  for (const candidate of ranking.best(Infinity)) timed.push({ ...candidate, at: await timeOf(candidate) });
  timed.sort((a, b) => a.at - b.at || a.id - b.id);
  return order === "newest" ? timed.reverse() : timed;
}

function clockOf(archive: Archive): Clock {
  const headerOf = headersOf(archive);
  return async ({ sessionId, id }) =>
    (await (id < 0 ? loadArchived(archive, sessionId, id) : headerOf(sessionId, id)))?.at ?? 0;
}
