import { eachTerm } from "../each-term.js";
import { isStopWord } from "../stop-words.js";

/** The words of a text as search stems them, each with its spelling. */
export function wordsOf(text: string): Map<string, string> {
  const words = new Map<string, string>();
  eachTerm(text, (term, start, end, isCompound) => {
    if (!isCompound && !words.has(term)) words.set(term, text.slice(start, end));
  });
  return words;
}

/** Those that say what a text is about. */
export const keyWordsOf = (text: string): Map<string, string> =>
  new Map([...wordsOf(text)].filter(([, spelled]) => !isStopWord(spelled)));

/** Whether every word of `part` is in `text`, in any inflection and order. */
export function hasWords(text: string, part: string): boolean {
  const [held, wanted] = [wordsOf(text), [...wordsOf(part).keys()]];
  return wanted.length > 0 ? wanted.every((term) => held.has(term)) : text.includes(part);
}

/** The same for texts with the same words, in any inflection and order. */
export const wordingKey = (text: string): string => [...wordsOf(text).keys()].sort().join(" ") || text;

/** Finds any of `words`, which are alternatives of a pattern, as whole words in any script and case. */
export const cue = (words: string): RegExp => new RegExp(`(?<!\\p{L})(?:${words})(?!\\p{L})`, "iu");
