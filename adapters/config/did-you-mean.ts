import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 100;

const plain = (name: string): string => name.slice(0, LONGEST_NAME).toLowerCase().replace(/[-_.]/g, "");
const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** ` Did you mean …?` if `name` is a slip away from a known name, or is one in the wrong section. Else empty. */
export function didYouMean(name: string, known: readonly string[]): string {
  const slips = (other: string) => distance(plain(name), plain(other));
  const ranked = known.toSorted((a, b) => slips(a) - slips(b));
  const isMoved = (other: string) => plain(lastPart(other)) === plain(lastPart(name));
  const match = ranked.find((other) => slips(other) <= Math.min(3, name.length / 3)) ?? ranked.find(isMoved);
  return match ? ` (did you mean ${match}?)` : "";
}
