// Scripts are given as ranges, not as Unicode properties, whose tables differ between runtimes.
const LETTER = "a-z\\u00df-\\u00f6\\u00f8-\\u1fff\\uac00-\\ud7af";
const IDEOGRAPH = "\\u30a1-\\u30ff\\u3400-\\u9fff";
const WORD = new RegExp(`[${LETTER}][${LETTER}\\d_]+|\\d+|[${IDEOGRAPH}]+`, "g");

const FUNCTION_WORDS = new Set(
  `the an and or but if then so of to in on at by for from with as is are was were be been it its this that these those
  we you he she they me us my our your their do does did have has had will would can could should not no yes ok okay
  there here what which when how why also just now let ll ve re don all any some into than too very please sure thanks
  still yet haven hasn isn need noch
  der die das den dem des ein eine einen einem einer und oder aber wenn dann von zu im am an auf für mit als ist sind
  war wird werden es ich wir du sie er uns unser unsere mein meine hat haben nicht ja nein auch nur bitte dass bei um`.split(
    /\s+/,
  ),
);

export const isIdeographic = (word: string): boolean => word >= "\u30a1" && word < "\ua000";

export const isNumber = (word: string): boolean => word < ":";

/** The content words and numbers of a text, in lower case. Chinese and Japanese count in pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const word of text.toLowerCase().match(WORD) ?? []) {
    if (word.length > 2 && isIdeographic(word))
      for (let at = 2; at <= word.length; at++) words.push(word.slice(at - 2, at));
    else if (!FUNCTION_WORDS.has(word)) words.push(word);
  }
  return words;
}

/** Enough for "logged" to meet "logging". */
export const stemOf = (word: string): string => word.replace(/(?:ing|e?[ds]|e)$/, "");

/** The share of `words` that a text or a list of words holds. */
export function shareIn(words: readonly string[], others: string | readonly string[]): number {
  let count = 0;
  for (const word of words) if (others.includes(word)) count++;
  return count / Math.max(1, words.length);
}

const [LOWER, UPPER, DIGIT, UNDERSCORE, DOT] = [1, 2, 4, 8, 16];
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  [/[a-z]/, /[A-Z]/, /\d/, /_/, /\./, /-/].reduce(
    (all, test, bit) => (test.test(String.fromCharCode(code)) ? 1 << bit : all),
    0,
  ),
);
const classAt = (text: string, index: number): number => {
  const code = text.charCodeAt(index);
  return code < 128 ? (CLASSES[code] as number) : 0;
};
const NAME_CHARS = { least: 5, most: 64 };
const EXTENSION = /\w\w\.[a-z]{1,5}$/;

/** File names, identifiers and ids, with repeats: the words that cannot be guessed from the topic. */
export function namesOf(text: string): string[] {
  const names: string[] = [];
  for (let index = 0; index < text.length; index++) {
    let previous = classAt(text, index);
    if (previous === 0 || previous >= DOT) continue;
    const start = index;
    let end = index + 1;
    let seen = previous;
    let hasHump = false;
    while (++index < text.length) {
      const current = classAt(text, index);
      if (current === 0) break;
      if (current < DOT) {
        end = index + 1;
        seen |= current | previous;
        hasHump ||= current === UPPER && previous === LOWER;
      }
      previous = current;
    }
    if (end - start < NAME_CHARS.least || end - start > NAME_CHARS.most || !(seen & (LOWER | UPPER))) continue;
    if (hasHump || seen & (UNDERSCORE | DIGIT) || (seen & DOT && EXTENSION.test(text.slice(start, end))))
      names.push(text.slice(start, end));
  }
  return names;
}

const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|jsonl?|py|go|rs|rb|java|kt|swift|php|cs|cpp|[ch]|sh|sql|vue|html|s?css|mdx?|txt|ya?ml|toml|xml|csv|pdf|docx|xlsx|png|jpg)$/;
export const isFileName = (name: string): boolean => FILE_NAME.test(name);

/** Times, amounts with a unit, versions, numbered lines of a file, and what an escaped line break leaves. */
const NOT_A_NAME = /^\d{4}-\d\d-\d\dT|^[\d.-]+[A-Za-z]{1,3}$|-\d+\.\d+\.\d+$|\.[a-z]+-\d|^n[A-Z][a-z]+$/;
const VALUES = { file: 2, type: 1.3, member: 0.7, test: 0.4, local: 0.7 };

/** How likely a name of this shape is to be asked for again: files and types are, `item.length` and test names hardly. */
export function nameValue(name: string): number {
  if (name.includes(".")) return FILE_NAME.test(name) ? VALUES.file : NOT_A_NAME.test(name) ? 0 : VALUES.member;
  if (NOT_A_NAME.test(name)) return 0;
  if (/^[Tt]est/.test(name)) return VALUES.test;
  if (/^[A-Z][a-z]/.test(name)) return VALUES.type;
  return name.length <= 10 && !/\d/.test(name) ? VALUES.local : 1;
}
