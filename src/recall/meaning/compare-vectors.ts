import { orThrow } from "../../../adapters/tidemark-error.js";
import type { Span } from "../../../core/recall/best-passage.js";
import { type SplitQuery, splitSpeakers } from "../../../core/recall/meaning/split-speakers.js";
import type { Vector } from "../../../core/recall/meaning/vector.js";
import { isInSpace, nearestChunk } from "../../../core/recall/meaning/vector-block.js";
import { parseQuery } from "../../../core/recall/parse-query.js";
import { type Candidate, NAMED_SPEAKER } from "../../../core/recall/scoreboard.js";
import { sumOf } from "../../../core/sum-of.js";
import { sliceText } from "../../../core/transcript/slice-text.js";
import type { Archive } from "../../archive/archive.js";
import { type Archived, loadArchived } from "../archived.js";
import { headersOf } from "../headers-of.js";
import { isInPeriod, passes, type SearchFilter } from "../search-filter.js";
import type { Found } from "../search-text.js";
import type { Meaning } from "./meaning.js";
import { type Head, readHead, TRACKS } from "./vector-rows.js";

const QUERY_CHARS = 2_000;

export interface VectorSearch extends SearchFilter {
  /** Redacted already. */
  readonly query: string;
  readonly limit: number;
  /** What a session's similarities are multiplied by. */
  favour(sessionId: string): number;
  /** A last test, on the text. */
  accepts(item: Archived): boolean;
}

export interface VectorResult {
  readonly found: readonly Found[];
  /** The messages in the sessions searched, and those of them that have vectors from this model. */
  readonly total: number;
  readonly embedded: number;
  isEmbedded(item: Pick<Candidate, "sessionId" | "id">): boolean;
}

type Near = Candidate & { readonly span: Span };

/** Compares the query with every vector within the filter. With none to compare, the embedder is not asked. */
export async function compareVectors(meaning: Meaning, archive: Archive, search: VectorSearch): Promise<VectorResult> {
  const sessions = await archive.sessions(search.sessionId);
  const heads = new Map<string, Head>();
  for (const { id } of sessions) {
    const head = await readHead(archive, id);
    if (head?.model === meaning.calls.model) heads.set(id, head);
  }
  const total = sumOf(sessions, ({ messages }) => messages);
  if (heads.size === 0) return { found: [], total, embedded: 0, isEmbedded: () => false };

  const typed = sliceText(search.query, 0, QUERY_CHARS);
  const words = orThrow(parseQuery(typed));
  const postings = await archive.postings(
    words.terms.map(({ term }) => term),
    search.sessionId,
  );
  const { topic, spoken } = splitSpeakers(typed, words, postings, total);
  const query = await meaning.embedQuery(archive.key.owner, topic);
  for (const [id, head] of heads) if (!isInSpace(head, head.model, query.values.length)) heads.delete(id);
  const { near, embedded } = await compare(meaning, archive, heads, query, { ...search, spoken });
  return {
    found: await readBest(archive, near, search),
    total,
    embedded,
    isEmbedded: ({ sessionId, id }) => Math.abs(id) <= (heads.get(sessionId)?.[id > 0 ? "message" : "summary"] ?? 0),
  };
}

async function compare(
  { blocks }: Meaning,
  archive: Archive,
  heads: ReadonlyMap<string, Head>,
  query: Vector,
  { include = "messages", roles, admits, favour, spoken }: VectorSearch & Pick<SplitQuery, "spoken">,
) {
  const tracks = TRACKS.filter((track) =>
    track === "message" ? include !== "summaries" : include !== "messages" && !roles,
  );
  const near: Near[] = [];
  let embedded = 0;
  for (const [sessionId, head] of heads) {
    const [factor, named] = [favour(sessionId), spoken.get(sessionId)];
    if (!tracks.includes("message")) embedded += head.message;
    for (const track of tracks) {
      await blocks.each({ archive, sessionId, head }, track, ({ items }, firstId) => {
        if (track === "message") embedded += items.length;
        for (const [offset, chunks] of items.entries()) {
          const id = (firstId + offset) * (track === "message" ? 1 : -1);
          const nearest = admits?.(sessionId, id) === false ? undefined : nearestChunk(chunks, query);
          const weight = named?.has(id) ? factor * NAMED_SPEAKER : factor;
          if (nearest) near.push({ sessionId, id, span: nearest.span, score: nearest.score * weight });
        }
      });
    }
  }
  // Ties go to the earlier message, from which the later one may only have its lead-in.
  near.sort((a, b) => b.score - a.score || a.id - b.id || (a.sessionId < b.sessionId ? -1 : 1));
  return { near, embedded };
}

async function readBest(archive: Archive, near: readonly Near[], search: VectorSearch): Promise<Found[]> {
  const { roles, from, to } = search;
  const headerOf = headersOf(archive);
  const found: Found[] = [];
  for (const { sessionId, id, score, span } of near) {
    if (found.length >= search.limit) break;
    const header = id > 0 && (roles || from !== undefined || to !== undefined) && (await headerOf(sessionId, id));
    if (header && (!isInPeriod(header.at, search) || roles?.includes(header.role) === false)) continue;
    const item = await loadArchived(archive, sessionId, id);
    if (item && passes(item, search) && search.accepts(item))
      found.push({ ...item, score, span: { start: span.start, end: span.end } });
  }
  return found;
}
