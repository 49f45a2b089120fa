/**
 * Takes items one by one, and says how long a prefix of `pattern` they have just spelled. Linear, however much the
 * pattern repeats itself (Knuth, Morris and Pratt).
 */
export function prefixMatcher<Item>(
  pattern: readonly string[],
  matches: (item: Item, expected: string) => boolean,
): (item: Item) => number {
  const fallback = [0];
  const step = <Next>(from: number, next: Next, isMatch: (next: Next, expected: string) => boolean): number => {
    for (let matched = from; ; matched = fallback[matched - 1] ?? 0) {
      const expected = pattern[matched];
      if (expected !== undefined && isMatch(next, expected)) return matched + 1;
      if (matched === 0) return 0;
    }
  };
  for (const own of pattern.slice(1)) fallback.push(step(fallback.at(-1) ?? 0, own, Object.is));
  let matched = 0;
  return (item) => {
    matched = step(matched, item, matches);
    return matched;
  };
}
