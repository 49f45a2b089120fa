import { orThrow } from "../../adapters/tidemark-error.js";
import { bestPassage, type Span } from "../../core/recall/best-passage.js";
import { hasPhrases, parseQuery } from "../../core/recall/parse-query.js";
import { type Candidate, type Ranking, rank } from "../../core/recall/rank.js";
import type { Header } from "../../core/session/log.js";
import type { Archive } from "../archive/archive.js";
import { type Archived, loadArchived } from "./archived.js";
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
  /** The most hits from one session. */
  readonly perSession?: number | undefined;
}

export interface Found extends Archived {
  readonly score: number;
  /** Where `text` matches best. */
  readonly span: Span;
}

/** Full-text search: the index proposes, and the texts of the best candidates decide. */
export async function searchText(archive: Archive, search: TextSearch): Promise<Found[]> {
  const { limit, order = "relevance", include = "messages", perSession = Infinity } = search;
  const query = orThrow(parseQuery(search.query));
  if (query.terms.length === 0 || limit === 0) return [];
  const terms = query.terms.map(({ term }) => term);
  const [sessions, postings] = await Promise.all([
    archive.sessions(search.sessionId),
    archive.postings(terms, search.sessionId),
  ]);
  const total = sessions.reduce((sum, { messages }) => sum + messages, 0);
  const isExact = Boolean(search.requirePhrases) && query.phrases.length > 0;
  const ranking = rank(query, postings, {
    total,
    include,
    roles: search.roles,
    fullest: order !== "relevance" && !isExact,
  });

  const reread = order === "relevance" && query.words.length > 1 ? REREAD : 0;
  const timeOf = clockOf(archive);
  const isTimed = search.from !== undefined || search.to !== undefined;
  const mayHoldPhrases = isExact ? holdersOfPhrases() : undefined;
  const taken = new Map<string, number>();
  const found: Found[] = [];
  const wanted = Math.max(limit, reread);
  for (const candidate of order === "relevance" ? byScore(ranking, wanted) : await byTime(ranking, order, timeOf)) {
    const { sessionId, id } = candidate;
    if (search.excludedSessions?.includes(sessionId) || mayHoldPhrases?.(candidate) === false) continue;
    if (found.length >= reread && (taken.get(sessionId) ?? 0) >= perSession) continue;
    if (isTimed && !isInPeriod(await timeOf(candidate), search)) continue;
    const item = await loadArchived(archive, sessionId, id);
    if (!item || !passes(item, search) || (isExact && !hasPhrases(item.searchable, query))) continue;
    const { bonus, ...span } = bestPassage(item.searchable, query, ranking.weights);
    found.push({ ...item, span, score: candidate.score + (found.length < reread ? bonus : 0) });
    const count = (taken.get(sessionId) ?? 0) + 1;
    taken.set(sessionId, count);
    if (found.length >= wanted && capped(found, perSession).length >= limit) break;
  }
  if (order === "relevance") found.sort((a, b) => b.score - a.score);
  return capped(found, perSession).slice(0, limit);

  /** Tells from the index alone what may hold the phrases, so that the rest need not be read. */
  function holdersOfPhrases(): (candidate: Candidate) => boolean {
    const quoted = new Set(orThrow(parseQuery(query.phrases.join(" "))).words);
    const holders = postings
      .filter((_, index) => quoted.has(terms[index] ?? ""))
      .map((lists) => new Set(lists.flatMap(({ sessionId, ids }) => ids.map((id) => `${id} ${sessionId}`))));
    return ({ sessionId, id }) => holders.every((holder) => holder.has(`${id} ${sessionId}`));
  }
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

/** Takes a message's time from its header, which spares reading it. */
function clockOf(archive: Archive): Clock {
  const headers = new Map<string, readonly Header[]>();
  return async ({ sessionId, id }) => {
    if (id < 0) return (await loadArchived(archive, sessionId, id))?.at ?? 0;
    if (!headers.has(sessionId)) headers.set(sessionId, (await archive.state(sessionId)).headers);
    return headers.get(sessionId)?.[id - 1]?.at ?? 0;
  };
}

function capped(found: readonly Found[], perSession: number): readonly Found[] {
  if (perSession === Infinity) return found;
  const taken = new Map<string, number>();
  return found.filter(({ sessionId }) => {
    taken.set(sessionId, (taken.get(sessionId) ?? 0) + 1);
    return (taken.get(sessionId) ?? 0) <= perSession;
  });
}
