import { LRUCache } from "lru-cache";
import { headerOf } from "../../core/session/state.js";
import type { Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import type { Original } from "./history.js";
import type { TurnContext } from "./turn-context.js";

const MOST_TOKENS = 4_000_000;

const remembered = new WeakMap<Runtime, LRUCache<string, Original>>();

/**
 * The originals of messages that a summary carries. A host that keeps the view no longer holds them, and the archive
 * may hold them redacted; in that case they are remembered as the host gave them, in memory only.
 */
export async function carriedOriginals({ draft, history }: TurnContext, ids: readonly number[]): Promise<Original[]> {
  const { runtime, key } = draft.context;
  const originals = await history.originals(ids);
  if (!runtime.privacy.alters) return originals;
  const cache = remembered.get(runtime) ?? new LRUCache({ max: 1_000, maxSize: MOST_TOKENS });
  remembered.set(runtime, cache);
  return originals.map((original) => {
    const { print, tokens } = headerOf(draft.state, original.id);
    const name = `${nameOf(key)} ${original.id} ${print}`;
    if (history.given(original.id, print) !== undefined) cache.set(name, original, { size: tokens });
    return cache.get(name) ?? original;
  });
}
