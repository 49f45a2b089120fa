import { sumOf } from "../sum-of.js";

/** A sequence of message numbers, as runs of consecutive ones: `[[1, 3], [7, 7]]` is 1, 2, 3, 7. Runs are maximal. */
export type Ranges = readonly (readonly [first: number, last: number])[];

export const toRanges = (ids: readonly number[]): Ranges => {
  const ranges: [number, number][] = [];
  for (const id of ids) {
    const run = ranges.at(-1);
    if (run && run[1] + 1 === id) run[1] = id;
    else ranges.push([id, id]);
  }
  return ranges;
};

export function joinRanges(...sequences: readonly Ranges[]): Ranges {
  const ranges: [number, number][] = [];
  for (const [first, last] of ([] as Ranges).concat(...sequences)) {
    const run = ranges.at(-1);
    if (run && run[1] + 1 === first) run[1] = last;
    else ranges.push([first, last]);
  }
  return ranges;
}

export const countIds = (ranges: Ranges): number => sumOf(ranges, ([first, last]) => last - first + 1);

export const hasId = (ranges: Ranges, id: number): boolean => ranges.some(([first, last]) => first <= id && id <= last);

/** The numbers from position `start` up to position `end`, as `Array.slice` would give them. */
export function sliceRanges(ranges: Ranges, start: number, end = Infinity): Ranges {
  const sliced: [number, number][] = [];
  let position = 0;
  for (const [first, last] of ranges) {
    const [from, to] = [first + Math.max(0, start - position), Math.min(last, first + end - position - 1)];
    if (from <= to) sliced.push([from, to]);
    position += last - first + 1;
  }
  return sliced;
}

/** The numbers from position `start` up to position `end`. */
export function toIds(ranges: Ranges, start = 0, end?: number): number[] {
  const runs = sliceRanges(ranges, start, end);
  const ids = new Array<number>(countIds(runs));
  let at = 0;
  for (const [first, last] of runs) for (let id = first; id <= last; id++) ids[at++] = id;
  return ids;
}

/** How many numbers two sequences share before they first differ. */
export function sharedLength(a: Ranges, b: Ranges): number {
  let shared = 0;
  for (const [index, [first, last]] of a.entries()) {
    const other = b[index];
    if (other?.[0] !== first) break;
    shared += Math.min(last, other[1]) - first + 1;
    if (last !== other[1]) break;
  }
  return shared;
}

export const startsWith = (ranges: Ranges, prefix: Ranges): boolean =>
  sharedLength(ranges, prefix) === countIds(prefix);

/** `#3–#40`, from the first number to the last. */
export function showSpan(ranges: Ranges): string {
  const [first, last] = [ranges[0]?.[0], ranges.at(-1)?.[1]];
  return first === last ? `#${first}` : `#${first}–#${last}`;
}
