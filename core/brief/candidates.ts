import { estimateTokens } from "../fill/estimate-tokens.js";
import { type Digest, type Entry, freshness, isFile, isSaid, type Kind, lastExchange } from "./digest.js";
import type { Layout, Place } from "./format.js";
import { namesOf, shareIn, wordsOf } from "./terms.js";
import { shorten } from "./text.js";

/** Of an entry's weight, `floor` never fades; the rest has halved after `halfLife` messages. */
const AGEING: Readonly<Record<Kind, { floor: number; halfLife: number }>> = {
  rule: { floor: 1, halfLife: 1 },
  fact: { floor: 0.8, halfLife: 100 },
  open: { floor: 0.2, halfLife: 100 },
  turn: { floor: 0.3, halfLife: 60 },
  done: { floor: 0.3, halfLife: 60 },
  changed: { floor: 0.4, halfLife: 100 },
  located: { floor: 0.4, halfLife: 60 },
  read: { floor: 0.2, halfLife: 60 },
  command: { floor: 0.3, halfLife: 30 },
  error: { floor: 0, halfLife: 40 },
};
const FOCUS_BONUS = 200;
/** The last exchange says where the work stands. */
const LAST_BOOST = 2;

/** An entry with what the selection needs to know of it. Most are never looked at, so the dear parts wait until asked for. */
export class Candidate {
  private known: { place?: Place; tokens?: number; names?: string[]; words?: string[] } = {};

  constructor(
    readonly entry: Entry,
    /** Its weight, given its age and the focus. */
    readonly worth: number,
    readonly isInFocus: boolean,
    private readonly layout: Layout,
  ) {}

  get place(): Place {
    this.known.place ??= this.layout.place(this.entry);
    return this.known.place;
  }

  get tokens(): number {
    this.known.tokens ??= estimateTokens(this.place.text);
    return this.known.tokens;
  }

  /** A quick guess at its cost that errs on the low side. */
  get leastTokens(): number {
    return isFile(this.entry) || this.entry.kind === "located" ? 4 : 2 + this.entry.text.length / 5;
  }

  get names(): readonly string[] {
    this.known.names ??= [...new Set(namesOf(this.place.text))];
    return this.known.names;
  }

  get words(): readonly string[] {
    this.known.words ??= wordsOf(this.entry.text);
    return this.known.words;
  }

  shortened(): Candidate {
    const text = shorten(this.entry.text, Math.floor(this.entry.text.length * 0.8));
    return new Candidate({ ...this.entry, text }, this.worth, this.isInFocus, this.layout);
  }
}

export function candidatesOf(digest: Digest, layout: Layout, focus = ""): Candidate[] {
  const { entries, last } = digest;
  const { request, reply } = lastExchange(digest);
  const focusWords = wordsOf(focus);
  return entries.map((entry) => {
    const { floor, halfLife } = AGEING[entry.kind];
    const fresh = freshness(last - entry.id, halfLife);
    // An error that nobody has come back to for long was most likely got round.
    const aged = entry.weight * (floor + (1 - floor) * (entry.kind === "error" ? fresh * fresh : fresh));
    const boost = isSaid(entry) && (entry.id === request || entry.id === reply) ? LAST_BOOST : 1;
    const inFocus = focusWords.length > 0 ? shareIn(focusWords, entry.text.toLowerCase()) : 0;
    return new Candidate(entry, aged * boost + FOCUS_BONUS * inFocus, inFocus > 0, layout);
  });
}
