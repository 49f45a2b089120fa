import type { Postings } from "../ports/store.js";
import { sumOf } from "../sum-of.js";
import type { Role } from "../transcript/message.js";
import type { Query } from "./parse-query.js";
import { countIn, followerBits, isSpeakerIn, lengthClassIn, roleIn } from "./payload.js";
import { type Candidate, Scoreboard } from "./scoreboard.js";

/** BM25's k1: how little a repeated word adds. */
const SATURATION = 0.6;
/** How much each doubling of a text's length, over that of the other matches, counts against it. */
const LENGTH_COST = 0.3;
/** The share of a word's score that goes to the messages 1 and 2 places later, which answer it, and earlier. */
const CONTEXT = [
  { distance: 1, share: 0.7 },
  { distance: 2, share: 0.5 },
  { distance: -1, share: 0.5 },
  { distance: -2, share: 0.35 },
];
const REACH = 2;
/** For a word that seems to be followed by the same word as in the query. */
const IN_ORDER = 1.15;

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
  const { zeros, size, typicalLength, textAt } = layOut(postings);
  const board = new Scoreboard(size, textAt);
  const gains = gainTable(typicalLength);
  const weights = new Map<string, number>();
  const { roles, include } = options;

  for (const [index, { term, next }] of query.terms.entries()) {
    const lists = postings[index] ?? [];
    const holders = sumOf(lists, ({ ids }) => ids.length);
    const weight = rarity(holders, options.total);
    weights.set(term, weight);
    const follower = next === undefined ? 0 : followerBits(next);
    for (const { sessionId, ids, payloads } of lists) {
      const zero = zeros.get(sessionId) ?? 0;
      for (let at = 0; at < ids.length; at++) {
        const id = ids[at] ?? 0;
        const payload = payloads[at] ?? 0;
        const gain = gains[lengthClassIn(payload) * 9 + countIn(payload)] ?? 0;
        const isFollowed = (payload & follower) === follower;
        const score = weight * gain * (isFollowed && follower !== 0 ? IN_ORDER : 1);
        board.give(zero + id, index, onGrid(score));
        if (
          include !== (id < 0 ? "messages" : "summaries") &&
          (!roles || (id > 0 && roles.includes(roleIn(payload))))
        ) {
          board.match(zero + id, isFollowed);
        }
        if (isSpeakerIn(payload)) board.favour(zero + id);
        else if (id > 0) {
          for (const { distance, share } of CONTEXT) {
            if (id + distance > 0) board.give(zero + id + distance, index, onGrid(score * share));
          }
        }
      }
    }
  }
  const least = options.fullest ? board.mostMatches : 1;
  return {
    weights,
    best: (count) => board.best(count, least, 0),
    likelyExact: (count) => board.best(count, least, query.terms.length),
  };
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

/** Gives every id that the postings span a slot in one array: id `n` of a session is at `zeros.get(session) + n`. */
function layOut(postings: readonly (readonly Postings[])[]) {
  const spans = new Map<string, { first: number; last: number }>();
  let [lengths, count] = [0, 0];
  for (const { sessionId, ids, payloads } of postings.flat()) {
    if (ids.length === 0) continue;
    const span = spans.get(sessionId) ?? { first: Infinity, last: -Infinity };
    spans.set(sessionId, span);
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0;
      if (id < span.first) span.first = id;
      if (id > span.last) span.last = id;
      lengths += lengthClassIn(payloads[at] ?? 0);
    }
    count += ids.length;
  }
  const zeros = new Map<string, number>();
  const sessions: string[] = [];
  const ends: number[] = [];
  let size = 0;
  for (const [sessionId, { first, last }] of [...spans].sort(([a], [b]) => (a < b ? -1 : 1))) {
    zeros.set(sessionId, size + REACH - first);
    size += last - first + 1 + 2 * REACH;
    sessions.push(sessionId);
    ends.push(size);
  }
  const textAt = (slot: number) => {
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (slot < (ends[middle] ?? 0)) high = middle;
      else low = middle + 1;
    }
    const sessionId = sessions[low] ?? "";
    return { sessionId, id: slot - (zeros.get(sessionId) ?? 0) };
  };
  return { zeros, size, textAt, typicalLength: lengths / Math.max(1, count) };
}
