import { estimateTokens } from "../fill/estimate-tokens.js";
import { type Digest, type Entry, freshness, type Kind } from "./digest.js";
import type { Layout, Place } from "./format.js";
import { namesOf, wordsOf } from "./terms.js";

/** Of an entry's weight, `floor` never fades; the rest has halved after `halfLife` messages. */
const AGEING: Readonly<Record<Kind, { floor: number; halfLife: number }>> = {
  rule: { floor: 1, halfLife: 1 },
  fact: { floor: 0.8, halfLife: 100 },
  open: { floor: 0.7, halfLife: 100 },
  turn: { floor: 0.3, halfLife: 60 },
  done: { floor: 0.3, halfLife: 60 },
  changed: { floor: 0.4, halfLife: 100 },
  read: { floor: 0.2, halfLife: 60 },
  command: { floor: 0.3, halfLife: 30 },
  error: { floor: 0, halfLife: 25 },
};
const FOCUS_BONUS = 200;
/** The latest request and the latest reply say where the work stands. */
const LATEST_BOOST = 3;

/** An entry with what the selection needs to know of it. */
export interface Candidate {
  readonly entry: Entry;
  readonly place: Place;
  readonly tokens: number;
  /** Its weight, given its age and the focus. */
  readonly worth: number;
  readonly isInFocus: boolean;
  readonly names: readonly string[];
}

export function candidatesOf({ entries, last }: Digest, layout: Layout, focus = ""): Candidate[] {
  const focusWords = wordsOf(focus);
  const latest = (["user", "assistant"] as const).map(
    (speaker) => entries.findLast(({ by, part }) => by === speaker && part !== undefined)?.id,
  );
  return entries.map((entry) => {
    const { floor, halfLife } = AGEING[entry.kind];
    const place = layout.place(entry);
    const lower = focusWords.length > 0 ? entry.text.toLowerCase() : "";
    const inFocus = focusWords.filter((word) => lower.includes(word)).length / Math.max(1, focusWords.length);
    const aged = entry.weight * (floor + (1 - floor) * freshness(last - entry.id, halfLife));
    return {
      entry,
      place,
      tokens: estimateTokens(place.text),
      worth: aged * (entry.by !== "tool" && latest.includes(entry.id) ? LATEST_BOOST : 1) + FOCUS_BONUS * inFocus,
      isInFocus: inFocus > 0,
      names: [...new Set(namesOf(place.text))],
    };
  });
}
