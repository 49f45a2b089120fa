/** For a message whose speaker the query names. */
export const NAMED_SPEAKER = 1.5;

/** A message (positive id) or summary (negative id), and how well it matches. */
export interface Candidate {
  readonly sessionId: string;
  readonly id: number;
  readonly score: number;
}

/** Tells one message or summary from every other of its owner. */
export const hitKey = ({ sessionId, id }: Omit<Candidate, "score">): string => `${id} ${sessionId}`;

/** The running scores of one search, in flat arrays with a slot for each text. */
export class Scoreboard {
  /** The most terms that any candidate holds. */
  mostMatches = 1;
  private readonly scores: Float64Array;
  /** What the last term to reach a slot gave to it, and that term's index. */
  private readonly given: Float32Array;
  private readonly givenBy: Uint16Array;
  private readonly matches: Uint16Array;
  private readonly inOrder: Uint16Array;
  private readonly isNamed: Uint8Array;
  /** The slots of the candidates. */
  private readonly slots: number[] = [];

  constructor(
    size: number,
    private readonly textAt: (slot: number) => Omit<Candidate, "score">,
  ) {
    this.scores = new Float64Array(size);
    this.given = new Float32Array(size);
    this.givenBy = new Uint16Array(size);
    this.matches = new Uint16Array(size);
    this.inOrder = new Uint16Array(size);
    this.isNamed = new Uint8Array(size);
  }

  /** Of all that one term gives to a slot, only the most counts. Terms must come one after another. */
  give(slot: number, term: number, score: number): void {
    const earlier = this.givenBy[slot] === term ? (this.given[slot] ?? 0) : 0;
    if (score <= earlier) return;
    this.scores[slot] = (this.scores[slot] ?? 0) + score - earlier;
    this.given[slot] = score;
    this.givenBy[slot] = term;
  }

  /** The text holds a term itself, which makes it a candidate. */
  match(slot: number, isInOrder: boolean): void {
    const matches = (this.matches[slot] ?? 0) + 1;
    this.matches[slot] = matches;
    if (matches === 1) this.slots.push(slot);
    if (matches > this.mostMatches) this.mostMatches = matches;
    if (isInOrder) this.inOrder[slot] = (this.inOrder[slot] ?? 0) + 1;
  }

  /** The query names the text's speaker. */
  favour(slot: number): void {
    this.isNamed[slot] = 1;
  }

  /** The best `count` of those with enough terms, and enough of them in the query's order. Ties go to the later slot. */
  best(count: number, leastMatches: number, leastInOrder: number): Candidate[] {
    const kept: { readonly slot: number; readonly score: number }[] = [];
    const trim = () => kept.sort((a, b) => b.score - a.score || b.slot - a.slot).splice(count);
    let floor = 0;
    for (const slot of this.slots) {
      if ((this.matches[slot] ?? 0) < leastMatches || (this.inOrder[slot] ?? 0) < leastInOrder) continue;
      const score = (this.scores[slot] ?? 0) * (this.isNamed[slot] ? NAMED_SPEAKER : 1);
      if (score < floor || kept.push({ slot, score }) < 2 * count) continue;
      trim();
      floor = kept.at(-1)?.score ?? floor;
    }
    trim();
    return kept.map(({ slot, score }) => ({ ...this.textAt(slot), score }));
  }
}
