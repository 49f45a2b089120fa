// What an ASCII character adds to a text's tokens, given the one before it. Fitted to the o200k tokenizer.

export const COST = {
  /** A word's first letter, by what precedes it. A single symbol often joins the word. */
  word: 0.92,
  wordAfterSymbol: 0.36,
  wordAfterForeign: 0.1,
  /** A capital within a word: after a small letter, and after another capital. */
  hump: 0.86,
  capitals: 0.18,
  /** Words that English and code would not spell so are split into pieces. */
  oddLetters: 0.83,
  oddEnding: 0.33,
  longWord: 0.16,
  symbol: 0.78,
  usualSymbols: 0.42,
  oddSymbols: 0.74,
  newline: 0.95,
  newlineAfterSymbol: 0.05,
  indent: 0.98,
  mixedSpace: 0.33,
};

/** The letters that commonly follow a, b, c and so on. */
const FOLLOWERS = (
  "bcdfgiklmnprstuvwxy aejilorsuy acehiklortu adeiosuy acdefgilmnpqrstvwxy aefilortu aehilnorsu aeiort " +
  "abcdefglmnoprstvxz osu eis adeilostuy abeimopsuy acdefgiklnostuvy abcdfgiklmnoprstuvw aehiloprstu u " +
  "acdefgiklmnorstuvy acehikopstuy acehilorstuwy abcdegilmnprst aeio aehinors cpt eiops e"
).split(" ");

/** Symbols that close, or open, something in code and JSON. Runs of them are mostly one token. */
const USUAL_SYMBOLS =
  /^(?:["'`)\]}][,;:.)\]}]|[([{:,=\\]["'`]|[([][([{)\]]|[=!<>]=|[=-]>|,\{|:[[{/]|\.\/|\/\*|\*\/|(.)\1)$/;

/** In a long run of one character, how many make a token. Two, unless listed. */
const RUNS: readonly (readonly [chars: string, perToken: number])[] = [
  [" #*-./=_", 64],
  ["%+~", 32],
  ["\t\n!:;X", 16],
  ["<>?@AF^aflox", 8],
  ["\"$'(),BCEILMOY\\bcdehikmrsvy|", 4],
];

/** Stands for every character beyond ASCII. */
export const FOREIGN = 128;

const isLetter = (char: string) => /[a-z]/i.test(char);
const isCapital = (char: string) => /[A-Z]/.test(char);
const isSymbol = (char: string) => /[!-/:-@[-`{-~]/.test(char);
const isNewline = (char: string) => char === "\n" || char === "\r";
const isBlank = (char: string) => char === " " || char === "\t";
const isControl = (char: string) => (char < " " || char === "\x7f") && !isNewline(char) && !isBlank(char);

function letterCost(before: string, char: string): number {
  if (isSymbol(before)) return COST.wordAfterSymbol;
  if (!isLetter(before)) return before.charCodeAt(0) === FOREIGN ? COST.wordAfterForeign : COST.word;
  if (isCapital(char) && !isCapital(before)) return COST.hump;
  const isUsual = FOLLOWERS[before.toLowerCase().charCodeAt(0) - 97]?.includes(char.toLowerCase());
  return (isUsual ? 0 : COST.oddLetters) + (isCapital(char) ? COST.capitals : 0);
}

function symbolCost(before: string, char: string): number {
  if (!isSymbol(before)) return COST.symbol;
  return USUAL_SYMBOLS.test(before + char) ? COST.usualSymbols : COST.oddSymbols;
}

function spaceCost(before: string, char: string): number {
  if (isNewline(char)) {
    if (isNewline(before)) return before === char ? 0 : 0.125;
    return isSymbol(before) ? COST.newlineAfterSymbol : isBlank(before) ? COST.mixedSpace : COST.newline;
  }
  if (isBlank(before)) return before === char ? COST.indent : COST.mixedSpace;
  if (char === "\t") return COST.mixedSpace;
  return /[aiuz]/.test(before) ? COST.oddEnding : 0;
}

function pairCost(before: string, char: string): number {
  if (isLetter(char)) return letterCost(before, char);
  if (isSymbol(char)) return symbolCost(before, char);
  if (isControl(char)) return 1;
  if (isBlank(char) || isNewline(char)) return spaceCost(before, char);
  // A digit: unlike a word, a number takes neither a space nor a symbol into its token.
  return isBlank(before) ? 1 : isSymbol(before) ? 1 - COST.symbol : 0;
}

/** At `before * 128 + code`. Groups of digits and long words cost more on top. */
export const PAIR_COSTS = Float32Array.from({ length: (FOREIGN + 1) * 128 }, (_, index) =>
  pairCost(String.fromCharCode(index >> 7), String.fromCharCode(index & 127)),
);

/** The cost of a character from its third time in a row. */
export const RUN_COSTS = Float32Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  return isControl(char) ? 1 : 1 / (RUNS.find(([chars]) => chars.includes(char))?.[1] ?? 2);
});
