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
