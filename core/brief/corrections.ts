import type { Candidate } from "./candidates.js";
import { CORRECTION, WITHDRAWAL } from "./cues.js";
import { type Entry, isSaid } from "./digest.js";
import { isNumber, shareIn, stemOf, wordsOf } from "./terms.js";

/** A sentence that weighs less is a line of pasted data, or an aside. */
const LEAST_WEIGHT = 20;
/** Above this share of the shorter sentence's words, two sentences are about the same thing. */
const SAME_TOPIC = 0.33;
/** More look-alikes than this, with no word of correction, are a series of records. The newest stand for the rest. */
const MOST_UNMARKED = 4;
/** A number, and the word or the character after it. */
const AMOUNT = /\b(\d(?:[\d,.:]*\d)?)\.? ?([a-zä]{3,}|[\u3400-\u9fff])?/gi;

/** What a number has in common with one that replaces it: its unit or month, or the pattern of a long one. */
const formsOf = (text: string): string[] =>
  [...text.matchAll(AMOUNT)].flatMap(([, digits = "", unit = ""]) => [
    ...wordsOf(unit),
    ...(digits.length > 4 ? [digits.replace(/\d/g, "0")] : []),
  ]);

/** The user can change anything; the assistant only by saying so. Commits add up, unlike other actions. */
function mayChange({ by, kind, text, weight }: Entry): boolean {
  if (by === "tool") return kind === "done" && !text.startsWith("git ");
  if (weight < LEAST_WEIGHT) return false;
  const hasNumber = /\d/.test(text);
  return by === "user" ? hasNumber || kind === "rule" || CORRECTION.test(text) : hasNumber && CORRECTION.test(text);
}

/**
 * Finds the later statements and actions that may have overtaken an entry, newest first. It need not be sure: nothing
 * is removed on its word, but an entry is only printed together with these.
 */
export function correctionsAmong(candidates: readonly Candidate[]): (earlier: Candidate) => Candidate[] {
  const changes = candidates.filter(({ entry }) => mayChange(entry)).reverse();
  return (earlier) => {
    const { id, by, kind, text } = earlier.entry;
    if (!isSaid(earlier.entry) && kind !== "done") return [];
    const { words } = earlier;
    const hasNumber = words.some(isNumber);
    const forms = hasNumber && by === "user" ? formsOf(text) : [];
    const found = changes.filter((change) => {
      const later = change.entry;
      if (later.id <= id || (later.by !== by && (later.by !== "user" || by === "tool"))) return false;
      const isRelated =
        (words.length < change.words.length ? shareIn(words, change.words) : shareIn(change.words, words)) > SAME_TOPIC;
      if (isRelated && (later.kind === "rule" || CORRECTION.test(later.text))) return true;
      if (kind === "rule" && WITHDRAWAL.test(later.text) && shareIn(words.map(stemOf), change.words.map(stemOf)) > 0)
        return true;
      if (!hasNumber) return false;
      const numbers = change.words.filter(isNumber);
      const repeated = shareIn(numbers, words);
      if (numbers.length === 0 || repeated === 1) return false;
      // With no topic in common, "the 12th, not the 10th" names the old value, and "2,400 now" looks like it.
      return (
        isRelated ||
        (by === "user" && later.kind === "fact" && repeated > 0) ||
        (forms.length > 0 && shareIn(forms, formsOf(later.text)) > 0)
      );
    });
    return found.filter(({ entry }, index) => index < MOST_UNMARKED || CORRECTION.test(entry.text));
  };
}
