/** From each UTF-16 unit up to the next row: the o200k tokens that one unit takes in ordinary text of that script. */
const SCRIPTS: readonly (readonly [from: number, cost: number])[] = [
  [0x0080, 1.21], // Latin-1 symbols
  [0x00c0, 0.86], // accented Latin
  [0x0100, 0.58], // Central European Latin
  [0x0180, 1.58], // rare Latin, phonetics, combining marks
  [0x0370, 0.41], // Greek
  [0x0400, 0.34], // Cyrillic
  [0x0450, 0.86], // Cyrillic beyond Russian
  [0x0530, 0.4], // Armenian
  [0x0590, 0.46], // Hebrew
  [0x0600, 0.38], // Arabic
  [0x0700, 2], // Syriac, Thaana, N'Ko
  [0x0800, 3],
  [0x0900, 0.41], // Devanagari, Bengali
  [0x0a00, 0.68], // Gurmukhi
  [0x0a80, 0.46], // Gujarati
  [0x0b00, 1.19], // Odia
  [0x0b80, 0.44], // Tamil, Telugu, Kannada, Malayalam
  [0x0d80, 0.63], // Sinhala
  [0x0e00, 0.44], // Thai
  [0x0e80, 2], // Lao, Tibetan
  [0x1000, 0.59], // Myanmar
  [0x10a0, 0.38], // Georgian
  [0x1100, 3], // Hangul in parts
  [0x1200, 2.2], // Ethiopic
  [0x13a0, 3],
  [0x1780, 0.46], // Khmer
  [0x1800, 3],
  [0x1e00, 0.1], // Vietnamese
  [0x1f00, 2], // ancient Greek
  [0x2000, 1.18], // punctuation
  [0x2030, 2], // arrows, mathematics, boxes, dingbats
  [0x2800, 3], // Braille, rare symbols
  [0x3000, 1.21], // CJK punctuation
  [0x3040, 0.69], // kana
  [0x3100, 3],
  [0x4e00, 0.9], // Chinese characters
  [0xa000, 3],
  [0xac00, 0.77], // Hangul
  [0xd800, 3], // first half of a pair: rare scripts and mathematical letters
  [0xd83c, 1.2], // first half of an emoji
  [0xd83f, 3],
  [0xdc00, 1], // second half of a pair
  [0xe000, 3], // private use, compatibility forms
  [0xfe00, 1.3], // variation selectors, full-width forms
];

/** By UTF-16 unit. */
export const SCRIPT_COSTS = SCRIPTS.reduce(
  (costs, [from, cost], row) => costs.fill(cost, from, SCRIPTS[row + 1]?.[0]),
  new Float32Array(0x10000),
);

const RULES = new Set(Array.from("─━═—…\u00a0\ufffd", (char) => char.charCodeAt(0)));

/** The cost of a character from its third time in a row. Only those that draw lines get cheaper. */
export const foreignRunCost = (code: number): number =>
  RULES.has(code) ? 0.125 : code === 0x2588 ? 0.25 : Math.max(1, SCRIPT_COSTS[code] ?? 1);
