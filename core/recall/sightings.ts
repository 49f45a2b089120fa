import { beginningsOf } from "./stem.js";

/** Positions in a text, in UTF-16 code units. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Stretch extends Span {
  /** The terms that it may hold. */
  readonly terms: readonly string[];
}

/** With more terms than this, looking for them costs as much as reading the whole text. */
const MOST_TERMS = 32;
const LETTERS_COMPARED = 8;
/** What a name may hold between its letters without changing its terms. */
const SEAM = "[_\\u00ad-]{0,8}";
/** Anything outside ASCII, other than punctuation and drawing, may fold to any letter. */
const FOREIGN = "[^\\0-\\x7f\\u00ad\\u2010-\\u206f\\u2190-\\u245f\\u2500-\\u27bf]";

/**
 * Gives the stretches of a text, in order, that reach `margin` characters around every place where one of `terms` may
 * be. A pattern finds them many times faster than the text can be split into terms.
 */
export function sightings(terms: readonly string[], margin: number): (text: string) => Iterable<Stretch> {
  if (terms.length > MOST_TERMS || !terms.every((term) => /^[a-z\d.]+$/.test(term))) {
    return (text) => [{ start: 0, end: text.length, terms }];
  }
  const spellings = terms.map((term) => beginningsOf(term).map(spelling).join("|"));
  const pattern = new RegExp([...spellings, FOREIGN].join("|"), "gi");
  const patterns = spellings.map((each) => new RegExp(`${each}|${FOREIGN}`, "i"));
  const nextFrom = (text: string, from: number): number => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.index ?? Infinity;
  };
  return function* (text) {
    for (let at = nextFrom(text, 0); at < text.length; ) {
      const start = Math.max(0, at - margin);
      let end: number;
      // Each step passes over one margin unseen, and takes in two.
      do {
        end = Math.min(text.length, at + 2 * margin);
        at = nextFrom(text, at + margin);
      } while (at - margin <= end);
      const stretch = text.slice(start, end);
      yield { start, end, terms: terms.filter((_, index) => patterns[index]?.test(stretch)) };
    }
  };
}

const spelling = (letters: string): string =>
  Array.from(letters.slice(0, LETTERS_COMPARED), (letter) => `[${letter}]`).join(SEAM);
