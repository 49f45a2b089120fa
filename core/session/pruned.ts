import { hasId, toIds } from "../transcript/ranges.js";
import type { Header } from "./log.js";
import type { SessionState } from "./state.js";

export const isToolTraffic = (header: Header | undefined): boolean => Boolean(header?.calls ?? header?.answers);

/**
 * Whether message `id` is a call or a result that the host took out of a finished turn, keeping its request and reply.
 * Many hosts do so after every turn. That is no rewind: what held as of that message still does.
 */
export function wasPruned({ headers, path }: SessionState, id: number): boolean {
  let before = id;
  while (!hasId(path, before) && isToolTraffic(headers[before - 1])) before = headers[before - 1]?.parent ?? 0;
  const run = path.findIndex(([first, last]) => first <= before && before <= last);
  if (before === id || run < 0) return false;
  const branch = toIds(path.slice(run));
  for (let at = branch.lastIndexOf(before) + 1; at < branch.length; at++) {
    const header = headers[(branch[at] ?? 0) - 1];
    if (isToolTraffic(header)) return false;
    if (header?.request) return branch[at - 1] !== before;
  }
  return false;
}
