import * as E from "fp-ts/Either";
import { limits } from "../limits.js";
import { type Problem, problem, showValue } from "../problem.js";
import { eachTerm } from "./each-term.js";
import { FILLER } from "./searchable-text.js";
import { type Stretch, sightings } from "./sightings.js";
import { isStopWord } from "./stop-words.js";

/** The characters around a term that hold the rest of its sentence. */
const SENTENCE_CHARS = 120;

export interface QueryTerm {
  readonly term: string;
  /** The word after it in the query. */
  readonly next: string | undefined;
}

export interface Query {
  /** What to look up: distinct, and without stop words unless there is nothing else. */
  readonly terms: readonly QueryTerm[];
  /** All its words, in order. */
  readonly words: readonly string[];
  /** What stands in double quotes, as `plain` spells it. */
  readonly phrases: readonly string[];
  /** The only stretches of a text that can match it. */
  stretchesOf(text: string): Iterable<Stretch>;
}

/** Any text within the limit is a query: there are no operators, so there are no syntax errors. */
export function parseQuery(text: unknown): E.Either<Problem, Query> {
  if (typeof text !== "string")
    return E.left(problem("INVALID_OPTION", `query: expected text, got ${showValue(text)}.`));
  if (text.length > limits.queryChars) {
    return E.left(
      problem("LIMIT_EXCEEDED", `query: ${text.length} characters is over the limit of ${limits.queryChars}.`),
    );
  }
  const words: string[] = [];
  const found: { term: string; place: number; isStop: boolean }[] = [];
  eachTerm(text, (term, start, end, isCompound) => {
    const isStop = isStopWord(text.slice(start, end));
    found.push({ term, place: isCompound ? Infinity : words.push(term), isStop });
  });
  const telling = found.filter(({ isStop }) => !isStop);
  const chosen = new Map((telling.length > 0 ? telling : found).map(({ term, place }) => [term, words[place]]));
  const quoted = [...text.matchAll(/["“„]([^"“”„]*)["”“]/g)].map(([, phrase = ""]) => plain(phrase).trim());
  return E.right({
    terms: [...chosen].map(([term, next]) => ({ term, next })),
    words,
    phrases: quoted.filter(Boolean),
    stretchesOf: sightings([...chosen.keys()], SENTENCE_CHARS + text.length),
  });
}

/** A text as phrases are compared: whatever its case, its spacing and the shape of its apostrophes. */
export const plain = (text: string): string =>
  text
    .replaceAll(FILLER, "")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\s{2,}|[^\S ]/g, " ");

export function hasPhrases(text: string, { phrases }: Query): boolean {
  const searched = phrases.length > 0 ? plain(text) : "";
  return phrases.every((phrase) => searched.includes(phrase));
}
