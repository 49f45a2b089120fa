import { addTo } from "../add-to.js";
import type { SessionInfo } from "../ports/store.js";

/** The sessions that share one head. */
export interface Family {
  readonly root: string;
  /** The root and all that descend from it. */
  readonly members: readonly string[];
}

/**
 * The family of session `id` among one owner's sessions. A parent that is not stored is a root, so its children share
 * a head; in a cycle, the least id is the root, wherever the walk enters it.
 */
export function familyOf(id: string, sessions: readonly Pick<SessionInfo, "id" | "parent">[]): Family {
  const parents = new Map(sessions.map((session) => [session.id, session.parent]));
  const children = new Map<string | undefined, string[]>();
  for (const [child, parent] of parents) addTo(children, parent, child);

  const root = rootOf(id, parents);
  const members = new Set([root]);
  for (const member of members) for (const child of children.get(member) ?? []) members.add(child);
  return { root, members: [...members].sort() };
}

function rootOf(id: string, parents: ReadonlyMap<string, string | undefined>): string {
  const walked = new Set<string>();
  let at = id;
  while (!walked.has(at)) {
    walked.add(at);
    const parent = parents.get(at);
    if (parent === undefined) return at;
    at = parent;
  }
  const path = [...walked];
  return path.slice(path.indexOf(at)).sort()[0] ?? at;
}
