import { sumOf } from "../sum-of.js";

export interface PartSize {
  readonly partChars: number;
  /** At least 4, the size of the largest character. */
  readonly maxBytes?: number | undefined;
}

const LEAST_CHARS = 1_000;
const MOST_CHARS = 40_000;

/** Splits `text` into parts that add up to it, each as long as both bounds allow, never inside a character. */
export function splitParts(text: string, { partChars, maxBytes = Infinity }: PartSize): string[] {
  const mostChars = Math.min(MOST_CHARS, Math.max(LEAST_CHARS, partChars));
  const parts: string[] = [];
  let [start, bytes] = [0, 0];
  for (let at = 0; at < text.length; ) {
    const size = utf8Size(text.codePointAt(at) ?? 0);
    const next = at + (size === 4 ? 2 : 1);
    if (next - start > mostChars || bytes + size > maxBytes) {
      parts.push(text.slice(start, at));
      [start, bytes] = [at, 0];
    }
    bytes += size;
    at = next;
  }
  return text ? [...parts, text.slice(start)] : [];
}

const utf8Size = (code: number): number => (code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);

export const utf8Length = (text: string): number => sumOf([...text], (char) => utf8Size(char.codePointAt(0) ?? 0));
