import type { Postings } from "../ports/store.js";
import type { Role } from "../transcript/message.js";
import type { Query } from "./parse-query.js";
import { countIn, followerBits, isSpeakerIn, lengthClassIn, roleIn } from "./payload.js";

/** BM25's k1: how little a repeated word adds. */
const SATURATION = 0.6;
/** How much each doubling of a text's length, over that of the other matches, counts against it. */
const LENGTH_COST = 0.3;
/** The share of a word's score that goes to the messages 1 and 2 places later, which answer it, and earlier. */
const CONTEXT = [
  [1, 0.7],
  [2, 0.5],
  [-1, 0.5],
  [-2, 0.35],
] as const;
const REACH = 2;
/** For a word that seems to be followed by the same word as in the query. */
const IN_ORDER = 1.15;
/** For a message whose speaker the query names. */
const NAMED_SPEAKER = 1.5;

/** A message (positive id) or summary (negative id), and how well it matches. */
export interface Candidate {
  readonly sessionId: string;
  readonly id: number;
  readonly score: number;
}

export interface RankOptions {
  /** The number of messages in the sessions that the postings come from. */
  readonly total: number;
  /** The roles of the messages to keep. Default: all. */
  readonly roles?: readonly Role[] | undefined;
  readonly include: "messages" | "summaries" | "all";
  /** Keep only what holds as many of the terms as any candidate does. */
  readonly fullest?: boolean | undefined;
}

export interface Ranking {
  /** How telling each of the query's terms is. */
  readonly weights: ReadonlyMap<string, number>;
  /** The best `count` candidates, best first. Ties go to the later message. */
  best(count: number): Candidate[];
  /** The best of those that seem to hold the whole query as a phrase. Only their texts can tell. */
  likelyExact(count: number): Candidate[];
}

/**
 * Scores whatever holds a term of the query: BM25, in which a message may borrow the words it lacks from its
 * neighbours, at a discount. `postings` has one item for each term. Linear in their number.
 */
export function rank(query: Query, postings: readonly (readonly Postings[])[], options: RankOptions): Ranking {
  const { sessions, size, typicalLength } = layOut(postings);
  const scores = new Float64Array(size);
  const matches = new Uint16Array(size);
  const inOrder = new Uint16Array(size);
  const isNamed = new Uint8Array(size);
  // What the current term has given to each slot so far; `givenBy` tells it from what earlier terms gave.
  const given = new Float32Array(size);
  const givenBy = new Uint16Array(size);
  const gains = gainTable(typicalLength);
  const weights = new Map<string, number>();
  const { roles, include } = options;

  for (const [index, { term, next }] of query.terms.entries()) {
    const lists = postings[index] ?? [];
    const weight = rarity(
      lists.reduce((sum, { ids }) => sum + ids.length, 0),
      options.total,
    );
    weights.set(term, weight);
    const follower = next === undefined ? 0 : followerBits(next);
    const give = (slot: number, score: number) => {
      const earlier = givenBy[slot] === index + 1 ? (given[slot] ?? 0) : 0;
      if (score <= earlier) return;
      scores[slot] = (scores[slot] ?? 0) + score - earlier;
      given[slot] = score;
      givenBy[slot] = index + 1;
    };
    for (const { sessionId, ids, payloads } of lists) {
      const zero = sessions.get(sessionId)?.zero ?? 0;
      for (let at = 0; at < ids.length; at++) {
        const id = ids[at] ?? 0;
        const payload = payloads[at] ?? 0;
        const slot = zero + id;
        const gain = gains[lengthClassIn(payload) * 9 + countIn(payload)] ?? 0;
        const isFollowed = (payload & follower) === follower;
        if (isFollowed) inOrder[slot] = (inOrder[slot] ?? 0) + 1;
        const score = weight * gain * (isFollowed && follower !== 0 ? IN_ORDER : 1);
        give(slot, onGrid(score));
        const isWanted = id < 0 ? include !== "messages" : include !== "summaries";
        if (isWanted && (!roles || (id > 0 && roles.includes(roleIn(payload)))))
          matches[slot] = (matches[slot] ?? 0) + 1;
        if (isSpeakerIn(payload)) isNamed[slot] = 1;
        else if (id > 0) {
          for (const near of CONTEXT) if (id + near[0] > 0) give(slot + near[0], onGrid(score * near[1]));
        }
      }
    }
  }

  const least = options.fullest ? matches.reduce((most, count) => Math.max(most, count), 1) : 1;
  const select = (count: number, leastInOrder: number): Candidate[] => {
    let kept: Candidate[] = [];
    let floor = -1;
    const trim = () => kept.sort((a, b) => b.score - a.score).slice(0, count);
    for (const [sessionId, { zero, first, last }] of sessions) {
      for (let slot = zero + last; slot >= zero + first; slot--) {
        if ((matches[slot] ?? 0) < least || (inOrder[slot] ?? 0) < leastInOrder) continue;
        const score = (scores[slot] ?? 0) * (isNamed[slot] ? NAMED_SPEAKER : 1);
        if (score <= floor || kept.push({ sessionId, id: slot - zero, score }) < 2 * count) continue;
        kept = trim();
        floor = kept.at(-1)?.score ?? floor;
      }
    }
    return trim();
  };
  return { weights, best: (count) => select(count, 0), likelyExact: (count) => select(count, query.terms.length) };
}

/** On a fixed grid sums are exact, so the order in which a store returns postings cannot change them. */
const onGrid = (score: number): number => Math.ceil(score * 65_536) / 65_536;

/** BM25's inverse document frequency. Rounded, because runtimes may differ in the last digit of a logarithm. */
const rarity = (holders: number, total: number): number =>
  onGrid(Math.log(1 + (Math.max(0, total - holders) + 0.5) / (holders + 0.5)));

/** What a term earns, by length class and count. The cost of length is logarithmic, so long texts stay in the race. */
const gainTable = (typicalLength: number): Float64Array =>
  Float64Array.from({ length: 32 * 9 }, (_, index) => {
    const [doublings, count] = [(Math.floor(index / 9) - typicalLength) / 2, index % 9];
    return (count * (SATURATION + 1)) / (count + SATURATION * Math.max(0.7, 1 + LENGTH_COST * doublings));
  });

/** Gives every id that the postings span a slot in one array: id `n` of a session is at its `zero + n`. */
function layOut(postings: readonly (readonly Postings[])[]) {
  const spans = new Map<string, { first: number; last: number; zero: number }>();
  let [lengths, count] = [0, 0];
  for (const { sessionId, ids, payloads } of postings.flat()) {
    if (ids.length === 0) continue;
    const span = spans.get(sessionId) ?? { first: Infinity, last: -Infinity, zero: 0 };
    spans.set(sessionId, span);
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      if (id < span.first) span.first = id;
      if (id > span.last) span.last = id;
      lengths += lengthClassIn(payloads[at] ?? 0);
    }
    count += ids.length;
  }
  const sessions = new Map([...spans].sort(([a], [b]) => (a < b ? 1 : -1)));
  let size = 0;
  for (const span of sessions.values()) {
    span.zero = size + REACH - span.first;
    size += span.last - span.first + 1 + 2 * REACH;
  }
  return { sessions, size, typicalLength: lengths / Math.max(1, count) };
}
