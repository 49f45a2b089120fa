import { sumOf } from "../sum-of.js";
import type { Message, Part } from "../transcript/message.js";
import { COST, FOREIGN, PAIR_COSTS, RUN_COSTS } from "./ascii-costs.js";
import { foreignRunCost, SCRIPT_COSTS } from "./script-costs.js";

/** Counts the tokens of a text. */
export type CountTokens = (text: string) => number;

/** Role markers and separators that providers add around each message. */
export const MESSAGE_OVERHEAD = 4;
const CALL_OVERHEAD = 6;
/** Providers scale images down, so their cost does not grow with their bytes. */
const IMAGE_TOKENS = 1_600;
const MOST_FILE_TOKENS = 30_000;

/** Tokenizers know most words up to this length whole. */
const SHORT_WORD = 6;

/**
 * Estimates tokens in one pass, the way byte-pair tokenizers split text: by words, groups of three digits, symbols and
 * script. Letters that spell no word, as in hashes and base64, count for more.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let before = 10;
  let repeats = 0;
  let letters = 0;
  let digits = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    repeats = code === before ? repeats + 1 : 0;
    letters = code >= 97 && code <= 122 ? letters + 1 : 0;
    digits = code >= 48 && code <= 57 ? digits + 1 : 0;
    if (code >= FOREIGN) tokens += repeats > 1 ? foreignRunCost(code) : (SCRIPT_COSTS[code] ?? 1);
    else if (digits > 1) tokens += digits % 3 === 1 ? 1 : 0;
    else if (repeats > 1) tokens += RUN_COSTS[code] ?? 1;
    else {
      const pair = PAIR_COSTS[Math.min(before, FOREIGN) * 128 + code] ?? 1;
      tokens += pair + digits + (letters > SHORT_WORD ? COST.longWord : 0);
    }
    before = code;
  }
  return Math.ceil(tokens);
}

export function partTokens(part: Part, count: CountTokens): number {
  switch (part.type) {
    case "media":
      return part.kind === "image"
        ? IMAGE_TOKENS
        : Math.min(MOST_FILE_TOKENS, IMAGE_TOKENS + Math.ceil(part.size / 100));
    case "call":
      return CALL_OVERHEAD + count(part.name) + count(part.input);
    default:
      return count(part.text);
  }
}

export const messageTokens = (message: Message, count: CountTokens = estimateTokens): number =>
  MESSAGE_OVERHEAD + sumOf(message.parts, (part) => partTokens(part, count));
