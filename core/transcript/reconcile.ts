import { addTo } from "../add-to.js";
import { prefixMatcher } from "../prefix-matcher.js";
import { countIds, joinRanges, type Ranges, sliceRanges, toIds, toRanges } from "./ranges.js";

/** What identity needs to know of a session's archive. */
export interface Known {
  /** The number of messages stored. */
  readonly count: number;
  /** The current branch, without its leading system messages. */
  readonly path: Ranges;
  /** How many messages the host passed last time, leading system messages aside. */
  readonly lastLength: number;
  /** Whether `print` is that of message `id`, as given or in any form the engine issued for it. */
  matches(id: number, print: string): boolean;
  /** All the prints that match message `id`. */
  printsOf(id: number): readonly string[];
  /** Whether message `id` is so particular (it holds call ids) that meeting it again is no coincidence. */
  isDistinctive(id: number): boolean;
  /** Whether message `id` holds calls or results, which hosts often take out of their history. */
  isToolTraffic(id: number): boolean;
  /** The stored messages that have come right after `id` (0: at the start of a conversation), on any branch. */
  childrenOf(id: number): readonly number[];
  /** The messages that an engine-written message stands for; undefined for any other. */
  standsFor(print: string): Ranges | undefined;
}

export interface Reconciled {
  /** The number of each input message; undefined for those the engine wrote. Numbers above `count` are new. */
  readonly ids: readonly (number | undefined)[];
  /** The branch that the input describes, including what a summary or a sliding window left out. */
  readonly path: Ranges;
}

/** How many consecutive matches identify a place in the history beyond doubt. */
const SURE_RUN = 3;
/** How many later copies of one message are tried as the place where an input picks up again. */
const MOST_COPIES = 100;

/**
 * Finds out which stored message each input message is, given the inputs' fingerprints.
 * With `windows` off, an input that starts mid-history means that the host dropped the start for good.
 */
export function reconcile(known: Known, prints: readonly string[], windows = true): Reconciled {
  const issued = prints.some(known.standsFor) ? prints.map(known.standsFor) : [];
  const input = issued.length > 0 ? prints.filter((_, index) => !issued[index]) : prints;
  const summarised = issued.findLast((covered) => covered?.length) ?? [];
  const offset = summarised.length > 0 ? 0 : windowOffset(known, input);
  const before = joinRanges(summarised, sliceRanges(known.path, 0, offset));
  const ids = align(known, toIds(known.path, countIds(before)), input, before.at(-1)?.[1] ?? 0);
  let taken = 0;
  return {
    ids: issued.length > 0 ? issued.map((covered) => (covered ? undefined : ids[taken++])) : ids,
    path: joinRanges(windows ? before : summarised, toRanges(ids)),
  };
}

/** How many input messages from `from` on match the branch from `at` on, up to `most`. */
function runLength(
  known: Known,
  branch: readonly number[],
  at: number,
  input: readonly string[],
  from = 0,
  most = Infinity,
): number {
  const limit = Math.min(most, branch.length - at, input.length - from);
  let run = 0;
  while (run < limit && known.matches(branch[at + run] ?? 0, input[from + run] ?? "")) run++;
  return run;
}

/** Where in the branch the input starts: 0, unless it is a sliding window. */
function windowOffset(known: Known, input: readonly string[]): number {
  const length = countIds(known.path);
  const fromStart = runLength(known, toIds(known.path, 0, input.length), 0, input);
  if (fromStart === length) return 0;
  // On a tie, the size tells: a window does not shrink, a rewind does.
  const toBeat = input.length >= known.lastLength ? fromStart - 1 : fromStart;
  const overlapAfter = prefixMatcher(input, known.matches);
  const overlap = toIds(known.path, Math.max(1, length - input.length)).reduce((_, id) => overlapAfter(id), 0);
  if (overlap > Math.max(toBeat, 0)) return length - overlap;
  if (fromStart > 0 || known.childrenOf(0).some((id) => known.matches(id, input[0] ?? ""))) return 0;
  return editedWindowOffset(known, input);
}

/** Where a window starts that was also edited, or whose end was regenerated; 0 if the input is no such thing. */
function editedWindowOffset(known: Known, input: readonly string[]): number {
  const branch = toIds(known.path);
  const needed = Math.max(2, Math.min(SURE_RUN, input.length - 1));
  // A shorter input that opens with something new is the host's own summary, not a window with an edit.
  const anchors = input.length >= known.lastLength ? SURE_RUN + 1 : 1;
  const opening = input.slice(0, anchors);
  const places = branch.flatMap((id, at) => (known.printsOf(id).some((print) => opening.includes(print)) ? at : []));
  for (let from = 0; from < anchors; from++) {
    const isAnchor = (at: number) => {
      const run = runLength(known, branch, at, input, from, needed);
      return run === needed || (from > 0 && run > 0 && at + run === branch.length && isEditOf(at - from, from));
    };
    const at = places.findLast(isAnchor);
    if (at !== undefined) return Math.max(0, at - from);
  }
  return 0;

  /** Whether the first `count` input messages are those of the branch from `at` on, but for the last of them. */
  function isEditOf(at: number, count: number): boolean {
    return count > 1 && at >= 0 && runLength(known, branch, at, input, 0, count - 1) === count - 1;
  }
}

/** Numbers the input by walking the branch, stepping over edits and onto earlier branches where the input does. */
function align(known: Known, branch: readonly number[], input: readonly string[], parent: number): number[] {
  let next = runLength(known, branch, 0, input);
  const ids = branch.slice(0, next);
  const isTaken = new Uint8Array(known.count + input.length + 1);
  for (let at = 0; at < next; at++) isTaken[ids[at] ?? 0] = 1;
  const copiesAhead = copyFinder(known, branch);
  let unmatched = 0;
  let count = known.count;

  const afterToolTraffic = (from: number): number => {
    let at = from;
    while (at < branch.length && known.isToolTraffic(branch[at] ?? 0)) at++;
    return at;
  };

  /** Where on the rest of the branch the input picks up again after an edit, if there is reason to think it does. */
  const resume = (index: number): number => {
    const print = input[index] ?? "";
    const pastTools = unmatched === 0 && index > 0 ? afterToolTraffic(next) : next;
    if (pastTools > next && known.matches(branch[pastTools] ?? 0, print)) return pastTools;
    // Far jumps are looked for only right after an edit: later on, a match is more likely a coincidence.
    for (const at of unmatched <= SURE_RUN ? copiesAhead(print, next) : placesNear(next + unmatched)) {
      const id = branch[at] ?? 0;
      if (!known.matches(id, print)) continue;
      const run = runLength(known, branch, at, input, index, SURE_RUN);
      const endsBranch = at + run === branch.length;
      const hasContext = ids.length > unmatched;
      const isSmallEdit =
        unmatched <= 1 && at - next <= 1 && (run === 2 || endsBranch || (hasContext && index + run === input.length));
      // The host left out a middle part, or put new messages before a last one that it adds every time.
      const rejoinsAtEnd =
        hasContext && endsBranch && (unmatched === 0 || (at === next && index + run === input.length));
      if (run === SURE_RUN || known.isDistinctive(id) || isSmallEdit || rejoinsAtEnd) return at;
    }
    return -1;
  };

  const matchAfter = (id: number, index: number) =>
    known.childrenOf(id).findLast((child) => known.matches(child, input[index] ?? ""));

  /** The stored message that followed the previous one before or, if that one is a new edit, followed what it replaces. */
  const onEarlierBranch = (index: number): number | undefined => {
    const [earlier = parent, previous = parent] = [ids.at(-2), ids.at(-1)];
    if (previous <= known.count) return matchAfter(previous, index);
    if (earlier > known.count || ids.length === 0) return undefined;
    const resumed = known.childrenOf(earlier).flatMap((replaced) => matchAfter(replaced, index) ?? []);
    return resumed.findLast((id) => matchAfter(id, index + 1) !== undefined);
  };

  for (let index = ids.length; index < input.length; index++) {
    const print = input[index] ?? "";
    const isExpected = unmatched === 0 && known.matches(branch[next] ?? 0, print);
    const at = isExpected ? next : resume(index);
    const found = branch[at] ?? onEarlierBranch(index);
    const id = found === undefined || isTaken[found] ? ++count : found;
    if (at >= 0) next = at + 1;
    unmatched = at >= 0 ? 0 : unmatched + 1;
    isTaken[id] = 1;
    ids.push(id);
  }
  return ids;
}

const placesNear = (at: number): number[] => Array.from({ length: 2 * SURE_RUN }, (_, step) => at - SURE_RUN + step);

/** Finds the first places, from `from` on, where the branch holds a print. `from` must never go back. */
function copyFinder(known: Known, branch: readonly number[]): (print: string, from: number) => number[] {
  let lastFirst: Map<string, number[]> | undefined;
  return (print, from) => {
    if (!lastFirst) {
      lastFirst = new Map();
      for (let at = branch.length - 1; at >= from; at--) {
        for (const each of known.printsOf(branch[at] ?? 0)) addTo(lastFirst, each, at);
      }
    }
    const places = lastFirst.get(print) ?? [];
    while ((places.at(-1) ?? from) < from) places.pop();
    return places.slice(-MOST_COPIES).reverse();
  };
}
