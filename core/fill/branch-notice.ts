import { wasPruned } from "../session/pruned.js";
import type { SessionState } from "../session/state.js";
import { hasId } from "../transcript/ranges.js";

/** The latest notice state of the current branch, including the part of it that a host's sliding window has left behind. */
export function branchNotice(state: SessionState): SessionState["notices"][number] | undefined {
  const { notices, path, headers } = state;
  const parentOf = (id: number) => headers[id - 1]?.parent ?? 0;
  const behind = new Set<number>();
  for (let id = parentOf(path[0]?.[0] ?? 0); id > 0 && !behind.has(id); id = parentOf(id)) behind.add(id);
  const isOnBranch = (id: number) => hasId(path, id) || behind.has(id);
  // The message itself may be gone, if the host adds something to each last message and takes it off again.
  const isReplaced = (id: number) => isOnBranch(parentOf(id)) && path.at(-1)?.[1] !== parentOf(id);
  return notices.findLast(({ after }) => isOnBranch(after) || isReplaced(after) || wasPruned(state, after));
}
