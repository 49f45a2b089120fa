import type { Carried } from "../session/log.js";
import { headerOf, type SessionState } from "../session/state.js";
import { hasId, type Ranges } from "../transcript/ranges.js";
import { currentRequest, lastOnBranch, type View } from "./view.js";

/** Larger texts that a harness adds are left to the summary. */
const MOST_NOTE_TOKENS = 300;
const MOST_SYSTEM_NOTES = 5;
/** A pin takes at least this much, clipped and with its label. */
const LEAST_PIN_TOKENS = 80;

/** The messages within `covers` that are repeated word for word under its summary, the request last. */
export function carriedOver(state: SessionState, view: View, covers: Ranges, space: number): Carried[] {
  const requests = requestIds(state, view);
  const roomForPins = Math.max(1, Math.floor(space / 2 / LEAST_PIN_TOKENS));
  const pins = state.pins.filter((id) => hasId(covers, id) && !requests.includes(id)).slice(-roomForPins);
  const notes = systemIds(state, view, space).filter((id) => !pins.includes(id));
  const as = (reason: Carried["reason"], ids: readonly number[]) =>
    ids.filter((id) => hasId(covers, id)).map((id) => ({ id, reason }));
  return [...as("system", notes), ...as("pinned", pins), ...as("request", requests)];
}

/**
 * The current request, and what a harness said in the user's name after it, such as a skill's instructions. Text beside
 * tool results may be a harness's too, so the request before it stays.
 */
function requestIds(state: SessionState, { tail }: View): number[] {
  const request = currentRequest(state);
  const standalone = lastOnBranch(state, (header) => header.request === true && !header.answers);
  const last = tail.findLast((id) => headerOf(state, id).role === "user" && !headerOf(state, id).answers);
  const isAddition = last !== undefined && last > (request ?? 0) && headerOf(state, last).tokens <= MOST_NOTE_TOKENS;
  return [...new Set([standalone, request, isAddition ? last : undefined])].filter((id) => id !== undefined);
}

/** The latest distinct system messages from the middle of the conversation, within a tenth of the room. */
function systemIds(state: SessionState, { compaction, tail }: View, space: number): number[] {
  const earlier = compaction?.carried.flatMap(({ id, reason }) => (reason === "system" ? id : [])) ?? [];
  const kept = new Map<string, number>();
  let left = Math.max(space / 10, MOST_NOTE_TOKENS / 4);
  for (const id of [...earlier, ...tail].reverse()) {
    const { role, print, tokens } = headerOf(state, id);
    if (role !== "system" || kept.has(print) || tokens > left || kept.size === MOST_SYSTEM_NOTES) continue;
    kept.set(print, id);
    left -= tokens;
  }
  return [...kept.values()].reverse();
}
