import type { Gauge } from "../fill/gauge.js";
import type { CompactionMark, Header } from "../session/log.js";
import { wasPruned } from "../session/pruned.js";
import { formOf, headerOf, type SessionState, shownTokens } from "../session/state.js";
import { sumOf } from "../sum-of.js";
import { countIds, hasId, sharedLength, sliceRanges, startsWith, toIds } from "../transcript/ranges.js";

/** What the model is shown of the current branch, by number. */
export interface View {
  readonly preamble: readonly number[];
  readonly compaction: CompactionMark | undefined;
  /** Whether a short reply separates the summary from a user's turn, for providers that insist on alternating roles. */
  readonly bridged: boolean;
  readonly tail: readonly number[];
}

export const BRIDGE_TEXT = "Understood. I have the summary of our earlier conversation.";
const BRIDGE_TOKENS = 16;

/** The branch under the newest compaction that suits it. A rewind or an edit thus falls back to an earlier summary. */
export function viewOf(state: SessionState, format: string): View {
  const compaction = state.compactions.findLast((mark) => mark.format === format && suits(mark, state));
  const tail = toIds(state.path, compaction ? countIds(compaction.covers) : 0);
  const bridged = compaction !== undefined && tail[0] !== undefined && headerOf(state, tail[0]).role === "user";
  return { preamble: state.preamble, compaction, bridged, tail };
}

function suits({ covers, carried, emptyTail, saw }: CompactionMark, state: SessionState): boolean {
  if (!startsWith(state.path, covers) || saw?.every((id) => !hasId(state.path, id) && !wasPruned(state, id)))
    return false;
  const first = sliceRanges(state.path, countIds(covers))[0]?.[0];
  if (first === undefined ? !emptyTail : headerOf(state, first).answers) return false;
  const request = currentRequest(state);
  return request === undefined || !hasId(covers, request) || carried.some(({ id }) => id === request);
}

export function lastOnBranch(state: SessionState, isWanted: (header: Header) => boolean): number | undefined {
  for (const [first, last] of state.path.toReversed()) {
    for (let id = last; id >= first; id--) if (isWanted(headerOf(state, id))) return id;
  }
  return undefined;
}

/** The last message of the branch in which a person speaks. */
export const currentRequest = (state: SessionState): number | undefined =>
  lastOnBranch(state, ({ request }) => request === true);

export const sumTokens = (state: SessionState, ids: readonly number[]): number =>
  sumOf(ids, (id) => shownTokens(state, id));

/** The estimated size of the view's messages. */
export const viewTokens = (state: SessionState, { preamble, compaction, bridged, tail }: View): number =>
  sumTokens(state, preamble) + (compaction?.tokens ?? 0) + (bridged ? BRIDGE_TOKENS : 0) + sumTokens(state, tail);

/** The end of the tail that the last view did not hold, and that can therefore change without costing the cache. */
export function unseenIds(state: SessionState, { compaction, tail }: View): readonly number[] {
  if (state.lastView?.compaction !== (compaction?.id ?? 0)) return tail;
  const unseen = countIds(state.path) - sharedLength(state.path, state.lastView.path);
  return tail.slice(Math.max(0, tail.length - unseen));
}

/** What the session's measurements say about this view. */
export function gaugeOf(state: SessionState, { compaction, tail }: View): Gauge {
  const { calibration, lastUsage } = state;
  const path = lastUsage?.view.path ?? [];
  const last = path.at(-1)?.[1] ?? 0;
  const isExtended = hasId(state.path, last);
  // Some hosts add something to each last message, and take it off again for the next request.
  const shared = sharedLength(state.path, path);
  const isReworded = shared > 0 && shared === countIds(path) - 1 && countIds(state.path) > countIds(path);
  if (lastUsage?.view.compaction !== (compaction?.id ?? 0) || !(isExtended || isReworded || wasPruned(state, last))) {
    return { calibration, measurement: undefined, replyEstimate: undefined };
  }
  const since = isExtended ? tail.slice(tail.lastIndexOf(last) + 1) : [];
  const end = since.findIndex((id) => headerOf(state, id).role !== "assistant");
  const reply = end < 0 ? since : since.slice(0, end);
  return {
    calibration,
    measurement: lastUsage.measurement,
    replyEstimate: reply.length > 0 ? sumTokens(state, reply) : undefined,
  };
}

/**
 * The messages whose signed reasoning was written after a prefix that this view no longer has.
 * `before` is the state in which the last view was issued, `frame` the fingerprint of today's system prompt and tools
 * (undefined if nothing before the new messages can be trusted to be the same).
 */
export function staleReasoning(
  before: SessionState,
  state: SessionState,
  { compaction, tail }: View,
  frame: string | undefined,
): number[] {
  const last = before.lastView;
  const isAllStale = (last?.compaction ?? 0) !== (compaction?.id ?? 0) || (last !== undefined && last.frame !== frame);
  const shared = last ? sharedLength(state.path, last.path) : countIds(state.path);
  const kept = Math.max(0, tail.length - (countIds(state.path) - shared));
  // Where the two have no message in common, the history is an unrelated one and may be sound as it is.
  const isForked = shared > 0 && shared < countIds(last?.path ?? []);
  // An old message that comes after the shared part was moved, or is back from a branch that missed changes to that part.
  const isEdited = isForked || tail.slice(kept).some((id) => id <= before.storedAtLastView);
  const reformed = tail.findIndex((id) => formOf(state, id) !== formOf(before, id));
  const from = isAllStale ? 0 : Math.min(isEdited ? kept : Infinity, reformed < 0 ? Infinity : reformed);
  return tail.slice(from).filter((id) => headerOf(state, id).bound && !formOf(state, id)?.amendment.dropReasoning);
}
