import { type Digest, type Entry, inOrder } from "./digest.js";
import { nameFreshness } from "./extract/findings.js";
import { revise } from "./revise.js";

/** Joins digests of consecutive stretches, oldest first, leaving out what was repeated, settled or corrected since. */
export function merge(digests: readonly Digest[]): Digest {
  const last = digests.reduce((latest, digest) => Math.max(latest, digest.last), 0);
  const goal = digests.find((digest) => digest.goal !== undefined)?.goal;
  const settled = new Map(digests.flatMap((digest) => digest.settled));
  const holds = ({ subjects, id }: Entry) => !subjects?.some((subject) => id < (settled.get(subject) ?? 0));
  const entries = digests.flatMap((digest) => digest.entries.filter(holds)).sort(inOrder);
  return {
    last,
    ...(goal !== undefined && { goal }),
    entries: revise(withoutRepeats(entries, goal), goal),
    names: digests.length === 1 ? (digests[0]?.names ?? []) : sumNames(digests, last),
    settled: [...settled],
  };
}

function sumNames(digests: readonly Digest[], last: number): Digest["names"] {
  const names = new Map<string, number>();
  for (const digest of digests) {
    const freshness = nameFreshness(last - digest.last);
    for (const [name, weight] of digest.names) names.set(name, (names.get(name) ?? 0) + weight * freshness);
  }
  return [...names];
}

/** Keeps the latest of equal entries. The goal stays where it was first given, and a changed file stays changed. */
function withoutRepeats(entries: readonly Entry[], goal: number | undefined): Entry[] {
  const kept = new Map<string, Entry>();
  for (const entry of entries) {
    const key = entry.by === "user" ? `\n${entry.text}` : entry.text;
    const earlier = kept.get(key);
    if (earlier && (earlier.id === goal || (earlier.kind === "changed" && entry.kind === "read"))) continue;
    kept.delete(key);
    kept.set(key, entry);
  }
  return [...kept.values()];
}
