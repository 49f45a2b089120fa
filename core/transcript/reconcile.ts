import { countIds, joinRanges, type Ranges, toIds, toRanges } from "./ranges.js";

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
  /** Whether message `id` is so particular (it holds call ids) that meeting it again is no coincidence. */
  isDistinctive(id: number): boolean;
  /** The stored messages that arrived right after `id` (0: at the start of a conversation), on any branch. */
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

/**
 * Finds out which stored message each input message is, given the inputs' fingerprints.
 * With `windows` off, an input that starts mid-history means that the host dropped the start for good.
 */
export function reconcile(known: Known, prints: readonly string[], windows = true): Reconciled {
  let start = 0;
  let summarised: Ranges = [];
  for (; start < prints.length; start++) {
    const covered = known.standsFor(prints[start] ?? "");
    if (!covered) break;
    summarised = joinRanges(summarised, covered);
  }
  const input = prints.slice(start);
  const branch = toIds(known.path, countIds(summarised));
  const offset = summarised.length > 0 ? 0 : windowOffset(known, branch, input);
  const before = joinRanges(summarised, toRanges(branch.slice(0, offset)));
  const ids = align(known, branch.slice(offset), input, before.at(-1)?.[1] ?? 0);
  return {
    ids: [...Array<undefined>(start).fill(undefined), ...ids],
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
function windowOffset(known: Known, branch: readonly number[], input: readonly string[]): number {
  const fromStart = runLength(known, branch, 0, input);
  if (fromStart === branch.length) return 0;
  // On a tie, the size tells: a window does not shrink, a rewind does.
  const toBeat = input.length >= known.lastLength ? fromStart - 1 : fromStart;
  const last = branch.at(-1) ?? 0;
  for (let overlap = Math.min(input.length, branch.length - 1); overlap > Math.max(toBeat, 0); overlap--) {
    const at = branch.length - overlap;
    if (known.matches(last, input[overlap - 1] ?? "") && runLength(known, branch, at, input) === overlap) return at;
  }
  if (fromStart > 0 || known.childrenOf(0).some((id) => known.matches(id, input[0] ?? ""))) return 0;
  // A window whose end was regenerated or edited.
  const needed = Math.max(2, Math.min(SURE_RUN, input.length - 1));
  return Math.max(
    0,
    branch.findLastIndex((_, at) => runLength(known, branch, at, input, 0, needed) === needed),
  );
}

/** Numbers the input by walking the branch, stepping over edits and onto earlier branches where the input does. */
function align(known: Known, branch: readonly number[], input: readonly string[], parent: number): number[] {
  const ids: number[] = [];
  const taken = new Set<number>();
  let next = 0;
  let unmatched = 0;
  let count = known.count;

  /** Where on the rest of the branch the input picks up again after an edit, if there is reason to think it does. */
  const resume = (index: number): number => {
    const print = input[index] ?? "";
    // Far jumps are looked for only right after an edit, which keeps an unrelated history linear.
    const end = unmatched <= SURE_RUN ? branch.length : Math.min(branch.length, next + unmatched + SURE_RUN);
    for (let at = unmatched <= SURE_RUN ? next : next + unmatched - SURE_RUN; at < end; at++) {
      const id = branch[at] ?? 0;
      if (!known.matches(id, print)) continue;
      const run = runLength(known, branch, at, input, index, SURE_RUN);
      const isSmallEdit = unmatched <= 1 && at - next <= 1;
      const reachesAnEnd = at + run === branch.length || (ids.length > unmatched && index + run === input.length);
      if (run === SURE_RUN || known.isDistinctive(id) || (isSmallEdit && (run === 2 || reachesAnEnd))) return at;
    }
    return -1;
  };

  for (const [index, print] of input.entries()) {
    const isExpected = unmatched === 0 && known.matches(branch[next] ?? 0, print);
    const at = isExpected ? next : resume(index);
    const found = branch[at] ?? known.childrenOf(ids.at(-1) ?? parent).findLast((id) => known.matches(id, print));
    const id = found === undefined || taken.has(found) ? ++count : found;
    if (at >= 0) next = at + 1;
    unmatched = at >= 0 ? 0 : unmatched + 1;
    taken.add(id);
    ids.push(id);
  }
  return ids;
}
