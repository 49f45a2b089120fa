import type { IndexEntry, Postings } from "../ports/store.js";

/** A checksum of each term's postings, whatever their order: an index can be compared without being held twice. */
export type IndexTally = Map<string, number>;

const checksum = (sum: number, id: number, payload: number): number =>
  (sum + Math.imul(Math.imul(id, 0x9e3779b1) ^ payload, 0x85ebca6b) + 1) | 0;

export function addToTally(tally: IndexTally, { id, terms, payloads }: IndexEntry): void {
  for (const [at, term] of terms.entries()) tally.set(term, checksum(tally.get(term) ?? 0, id, payloads[at] ?? 0));
}

/** What the tally holds for a term with these postings. */
export const tallyOf = (postings: readonly Postings[]): number =>
  postings.reduce(
    (total, { ids, payloads }) => ids.reduce((sum, id, at) => checksum(sum, id, payloads[at] ?? 0), total),
    0,
  );
