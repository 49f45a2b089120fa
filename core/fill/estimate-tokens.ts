import type { Message, Part } from "../transcript/message.js";

/** Counts the tokens of a text. */
export type CountTokens = (text: string) => number;

/** Role markers and separators that providers add around each message. */
export const MESSAGE_OVERHEAD = 4;
const CALL_OVERHEAD = 6;
/** Providers scale images down, so their cost does not grow with their bytes. */
const IMAGE_TOKENS = 1_600;
const MOST_FILE_TOKENS = 30_000;

enum Kind {
  Lower,
  Upper,
  Digit,
  Space,
  Newline,
  Symbol,
}

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/[a-z]/.test(char)) return Kind.Lower;
  if (/[A-Z]/.test(char)) return Kind.Upper;
  if (/\d/.test(char)) return Kind.Digit;
  return char === "\n" || char === "\r" ? Kind.Newline : /\s/.test(char) ? Kind.Space : Kind.Symbol;
});

/** Estimates tokens in one pass, the way byte-pair tokenizers split text: by words, digit groups, symbols and script. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous: number = Kind.Newline;
  let run = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 128) {
      tokens += code < 0x530 ? 0.45 : code < 0x2000 ? 0.6 : code < 0xd800 ? 0.9 : 1;
      previous = Kind.Lower;
      continue;
    }
    const kind = ASCII[code] ?? Kind.Symbol;
    const continues = kind === previous || (kind === Kind.Lower && previous === Kind.Upper);
    run = continues ? run + 1 : 0;
    if (kind === Kind.Lower) tokens += run === 0 ? 1 : run > 6 ? 0.22 : 0;
    else if (kind === Kind.Upper) tokens += run === 0 ? 1 : 0.3;
    else if (kind === Kind.Digit) tokens += (run % 3 === 0 ? 1 : 0) + (previous === Kind.Space ? 1 : 0);
    else if (kind === Kind.Symbol) tokens += run === 0 ? 0.75 : 0.35;
    else if (kind === Kind.Space) tokens += run === 1 ? 0.9 : run > 1 ? 0.02 : 0;
    else tokens += run === 0 ? (previous === Kind.Symbol ? 0.3 : 1) : 0.1;
    previous = kind;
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
  message.parts.reduce((sum, part) => sum + partTokens(part, count), MESSAGE_OVERHEAD);
