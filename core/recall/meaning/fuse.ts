import { type Candidate, hitKey } from "../scoreboard.js";

/** Reciprocal rank fusion's k: how little the first places of an arm differ. */
const DAMPING = 60;
/** How many places of each arm count. Fixed, so that the pages of one search agree. */
export const ARM_DEPTH = 100;
const VECTOR_WEIGHT = 0.3;
/** A full-text hit below this share of the best score matched by chance, and gets no vote. */
const TEXT_FLOOR = 0.4;
/** What the newest hit gains: about two places. */
const RECENCY = 0.03;
const HALF_LIFE_MS = 30 * 86_400_000;

export interface Ranked extends Candidate {
  /** Unix milliseconds. */
  readonly at: number;
}

/** Each list has its best hit first. */
export interface Arms<Hit> {
  readonly text: readonly Hit[];
  /** The hits of `text` that come first whatever the vectors say. */
  readonly literal: readonly Hit[];
  /** Chunks and summaries in one order: ranked apart, the best of a few summaries would always be a first place. */
  readonly vectors: readonly Hit[];
  isEmbedded(hit: Hit): boolean;
}

const vote = (place: number): number => 1 / (DAMPING + place + 1);

/** One order from all arms, with new scores. A hit that two arms found keeps the passage of the full-text one. */
export function fuse<Hit extends Ranked>({ text, literal, vectors, isEmbedded }: Arms<Hit>, now: number): Hit[] {
  const votes = new Map<string, { hit: Hit; sum: number }>();
  const add = (hit: Hit, amount: number) => {
    const entry = votes.get(hitKey(hit)) ?? { hit, sum: 0 };
    votes.set(hitKey(hit), { hit: entry.hit, sum: entry.sum + amount });
  };
  const floor = TEXT_FLOOR * (text[0]?.score ?? 0);
  for (const [place, hit] of text.entries()) {
    // What has no vector yet is usually the newest, and must not lose for that.
    const weight = isEmbedded(hit) ? 1 : 1 + VECTOR_WEIGHT;
    add(hit, place < ARM_DEPTH && hit.score >= floor ? weight * vote(place) : 0);
  }
  for (const [place, hit] of vectors.slice(0, ARM_DEPTH).entries()) add(hit, VECTOR_WEIGHT * vote(place));

  const leads = new Map(literal.map((hit, place) => [hitKey(hit), 1 + vote(place)]));
  const prior = ({ at }: Hit) => 1 + RECENCY * 2 ** (-Math.max(0, now - at) / HALF_LIFE_MS);
  return [...votes]
    .map(([name, { hit, sum }]) => ({ ...hit, score: leads.get(name) ?? sum * prior(hit) }))
    .sort((a, b) => b.score - a.score);
}
