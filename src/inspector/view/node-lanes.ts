import type { Ranges } from "../../../core/transcript/ranges.js";
import type { ReportNode } from "../report.js";

/** The lowest and the highest number. After an edit, those are not the first and the last. */
export const extentOf = (ranges: Ranges): [low: number, high: number] =>
  ranges.reduce<[number, number]>(
    ([low, high], [first, last]) => [Math.min(low, first), Math.max(high, last)],
    [Infinity, 0],
  );

/** A lane for each node: past those of its children, and free of nodes that other branches have for the same span. */
export function nodeLanes(nodes: readonly ReportNode[]): number[] {
  const lanes: number[] = [];
  const takenUpTo: number[] = [];
  for (const { children, messages } of nodes) {
    const [low, high] = extentOf(messages);
    let lane = children.reduce((least, id) => Math.max(least, (lanes[id - 1] ?? 0) + 1), 0);
    while ((takenUpTo[lane] ?? 0) >= low) lane++;
    takenUpTo[lane] = high;
    lanes.push(lane);
  }
  return lanes;
}
