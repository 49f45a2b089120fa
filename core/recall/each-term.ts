import { sliceText } from "../transcript/slice-text.js";
import { ShortWords } from "./short-words.js";
import { LONGEST_TERM, stem } from "./stem.js";

/**
 * Receives a term and the span of the text it came from. Words arrive in order. A compound (an identifier, a dotted
 * name, two characters of an unspaced script) arrives after its last word.
 */
export type Visit = (term: string, start: number, end: number, isCompound: boolean) => void;

enum Kind {
  Unknown,
  Gap,
  Letter,
  /** Of a script that is written without spaces, or an emoji. */
  Unspaced,
  /** Belongs to the character before it. */
  Mark,
  /** Makes a compound of the words on either side. */
  Joiner,
}

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Emoji_Presentation}ーｰﾞﾟ]/u;
const LONGEST_NAME = 2 * LONGEST_TERM;
const REMEMBERED = 1 << 16;

// These only save work: no result depends on what they hold.
const kinds = new Uint8Array(0x20000);
const shortWords = new ShortWords(REMEMBERED);
const remembered = new Array<Name | undefined>(REMEMBERED).fill(undefined);

/** Splits a text into terms, in one pass. Indexing, queries and snippets all go through here. */
export function eachTerm(text: string, visit: Visit): void {
  for (let start = 0; start < text.length; ) {
    const kind = kindOf(text.charCodeAt(start), text, start);
    if (kind === Kind.Letter) start = readName(text, start, visit);
    else if (kind === Kind.Unspaced) start = readUnspaced(text, start, visit);
    else start++;
  }
}

/** The kind of the character that `unit`, found at `at`, is or is half of. */
const kindOf = (unit: number, text: string, at: number): Kind => kinds[unit] || kindAt(text, at);

function kindAt(text: string, at: number): Kind {
  const isSecondHalf = (text.codePointAt(at - 1) ?? 0) > 0xffff;
  const code = text.codePointAt(isSecondHalf ? at - 1 : at) ?? 0;
  // Half a character tells nothing, so its kind is never remembered.
  return code >= 0xd800 && code <= 0xdfff ? Kind.Gap : kinds[code] || classify(code);
}

function classify(code: number): Kind {
  const char = String.fromCodePoint(code);
  let kind = Kind.Gap;
  if (/[\p{M}\u00ad]|\u200c|\u200d/u.test(char)) kind = Kind.Mark;
  else if (UNSPACED.test(char)) kind = Kind.Unspaced;
  else if (/[\p{L}\p{N}]/u.test(char)) kind = Kind.Letter;
  else if ("_-.".includes(char)) kind = Kind.Joiner;
  kinds[code] = kind;
  return kind;
}

/** Reads a word, or several with joiners between them, and returns where they end. */
function readName(text: string, start: number, visit: Visit): number {
  let end = start;
  let hash = 0;
  let capitals = 0;
  for (; end < text.length; end++) {
    const unit = text.charCodeAt(end);
    const kind = kindOf(unit, text, end);
    if (kind !== Kind.Letter && kind !== Kind.Mark) {
      if (kind !== Kind.Joiner || end - start > LONGEST_TERM || end + 1 === text.length) break;
      if (kindOf(text.charCodeAt(end + 1), text, end + 1) !== Kind.Letter) break;
    }
    hash = Math.imul(hash ^ unit, 0x9e3779b1);
    if (unit >= 65 && unit <= 90) capitals++;
  }
  if (capitals > 1 && (end - start > 20 || text[end] === "+" || text[end] === "/")) {
    const dataEnd = endOfBase64(text, start);
    if (dataEnd > start) return dataEnd;
  }
  const slot = hash >>> 16;
  const term = shortWords.termOf(slot, text, start, end);
  if (term !== undefined) {
    visit(term, start, end, false);
    return end;
  }
  const { spelling, terms, words } = nameAt(text, start, end, slot);
  if (words === 1 && terms.length === 1) shortWords.remember(slot, spelling, terms[0] ?? "");
  for (let index = 0; index < terms.length; index++) visit(terms[index] ?? "", start, end, index >= words);
  return end;
}

interface Name {
  readonly spelling: string;
  /** Its words, then its compounds. */
  readonly terms: readonly string[];
  readonly words: number;
}

function nameAt(text: string, start: number, end: number, slot: number): Name {
  const known = remembered[slot];
  if (known !== undefined && isSpelled(known.spelling, text, start, end)) return known;
  const spelling = sliceText(text, start, Math.min(end, start + LONGEST_NAME));
  // A slice would keep the whole message in memory.
  const name = splitName(` ${spelling}`.slice(1));
  remembered[slot] = name;
  return name;
}

/** Several times as fast as comparing with a slice. */
function isSpelled(spelling: string, text: string, start: number, end: number): boolean {
  if (spelling.length !== end - start) return false;
  for (let at = 0; at < spelling.length; at++)
    if (spelling.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}

const WORD_EDGE = /[_-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})|(?<=^[A-Za-z]{3,})(?=\d+$)/;

/** `getUser`, `get_user` and `get-user` give the same terms: `get`, `user` and `getuser`. */
function splitName(spelling: string): Name {
  if (/^(?:[A-Z]?[a-z]+|\d+)$/.test(spelling)) return { spelling, terms: [stem(spelling)], words: 1 };
  const terms: string[] = [];
  const compounds: string[] = [];
  const joined = spelling.split(".").map((identifier) => {
    const words = identifier.split(WORD_EDGE);
    for (const word of words) terms.push(stem(word));
    if (words.length > 1) compounds.push(words.join(""));
    return words.join("");
  });
  if (joined.length > 1) compounds.push(joined.join("."));
  // Some letters fold to nothing.
  const words = terms.filter(Boolean);
  return { spelling, terms: words.concat(compounds.map(stem).filter(Boolean)), words: words.length };
}

const BASE64_SAMPLE = /[\w+/-]{60}/y;
const NOT_BASE64 = /[^\w+/-]/g;

/** Where the encoded data that begins at `start` ends, or `start` if this reads like a path, a name or a hash. */
function endOfBase64(text: string, start: number): number {
  BASE64_SAMPLE.lastIndex = start;
  const sample = BASE64_SAMPLE.exec(text)?.[0];
  const count = (pattern: RegExp) => sample?.match(pattern)?.length ?? 0;
  if (count(/[A-Z]/g) < 15 || count(/[a-z][A-Z]/g) < 4 || count(/[a-z]{3}/g) > 7) return start;
  NOT_BASE64.lastIndex = start;
  return NOT_BASE64.exec(text)?.index ?? text.length;
}

/** Each character is a word and each pair a compound, so that words of any length are found without a dictionary. */
function readUnspaced(text: string, start: number, visit: Visit): number {
  let end = start;
  for (; end < text.length; end++) {
    const kind = kindOf(text.charCodeAt(end), text, end);
    if (kind !== Kind.Unspaced && kind !== Kind.Mark) break;
  }
  let [previous, at] = ["", start];
  // Normalising a long run of marks takes quadratic time.
  for (const char of text
    .slice(start, end)
    .replace(/\p{M}{8}/gu, "")
    .normalize("NFKC")) {
    const [from, to] = [Math.min(at, end - 1), Math.min(at + char.length, end)];
    at += char.length;
    if (kindAt(char, 0) !== Kind.Unspaced) continue;
    visit(char, from, to, false);
    if (previous) visit(previous + char, from, to, true);
    previous = char;
  }
  return end;
}
