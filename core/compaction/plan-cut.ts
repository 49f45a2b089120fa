import * as O from "fp-ts/Option";
import type { Carried } from "../session/log.js";
import { headerOf, type SessionState, shownTokens } from "../session/state.js";
import { sumOf } from "../sum-of.js";
import { cutPoints } from "../transcript/groups.js";
import type { Message } from "../transcript/message.js";
import { joinRanges, type Ranges, toRanges } from "../transcript/ranges.js";
import type { Budget } from "./budget.js";
import { carriedOver } from "./carried-over.js";
import { currentRequest, sumTokens, type View } from "./view.js";

export interface CutSettings {
  readonly tailMessages: number;
  readonly tailTokens: number;
  readonly summaryTokens: number;
}

/**
 * `due`: the fill passed the compaction point. `asked`: any saving is welcome. `overflow`: the view has to be rebuilt to fit.
 * `last-resort`: not even the newest group of messages can be made to fit.
 */
export type Urgency = "due" | "asked" | "overflow" | "last-resort";

export interface Cut {
  /** The tail messages that leave the view. */
  readonly leaving: readonly number[];
  /** All that the new summary stands for. */
  readonly covers: Ranges;
  readonly carried: readonly Carried[];
  readonly emptyTail: boolean;
  /** The budget for the summary text, framing included. */
  readonly summaryTokens: number;
}

const SUMMARY_SHARE = 0.15;
const TAIL_SHARE = 0.2;
/** A summary may take this share of what it replaces. */
const SOURCE_SHARE = 0.5;
/** Room for the framing, and the least that is worth writing where there is room for more. */
const LEAST_SUMMARY = 70;
const SMALL_SUMMARY = 300;
/** Breaking the prompt cache has to buy this much: it also rules out compacting on every turn. */
const LEAST_GAIN = 0.25;

/** Where to cut `view`, whose tail decodes to `messages`. None if no cut is worth making. */
export function planCut(
  state: SessionState,
  view: View,
  messages: readonly Message[],
  { space, goal }: Budget,
  settings: CutSettings,
  urgency: Urgency,
): O.Option<Cut> {
  const { tail, compaction } = view;
  const before = (compaction?.tokens ?? 0) + sumTokens(state, tail);
  const tailTokens = Math.min(settings.tailTokens, goal * TAIL_SHARE, sumTokens(state, tail) / 3);
  const cuts = cutPoints(messages).filter((cut) => urgency === "last-resort" || cut < tail.length);
  const at =
    urgency === "last-resort" ? (cuts.at(-1) ?? 0) : earliestCut(state, tail, cuts, settings.tailMessages, tailTokens);
  const [leaving, kept] = [tail.slice(0, at), tail.slice(at)];
  const covers = joinRanges(compaction?.covers ?? [], toRanges(leaving));
  if (covers.length === 0) return O.none;

  const carried = carriedOver(state, view, covers, space);
  const carriedTokens = sumOf(carried, ({ id }) => headerOf(state, id).tokens);
  const request = currentRequest(state);
  const verbatim = carriedTokens + (request !== undefined && kept.includes(request) ? shownTokens(state, request) : 0);
  const source = (compaction?.summaryTokens ?? 0) + Math.max(SMALL_SUMMARY, sumTokens(state, leaving) * SOURCE_SHARE);
  const wanted = Math.min(
    settings.summaryTokens,
    Math.max(goal * SUMMARY_SHARE, Math.min(SMALL_SUMMARY, goal / 3)),
    source,
  );
  // The request outranks the summary: the summary gets half of what the request leaves, at most.
  const summaryTokens = Math.floor(Math.max(LEAST_SUMMARY, Math.min(wanted, (space - verbatim) / 2)));

  const after = summaryTokens + carriedTokens + sumTokens(state, kept);
  // Where overhead keeps the fill above the point, further compactions wait until they free a good part of the room.
  const leastGain = Math.max(before * LEAST_GAIN, compaction ? goal / 2 : 0);
  const isWorthIt =
    urgency === "due" ? before - after >= leastGain : urgency !== "asked" || leaving.length > 0 || after < before;
  return isWorthIt ? O.some({ leaving, covers, carried, emptyTail: kept.length === 0, summaryTokens }) : O.none;
}

/** The earliest cut that keeps the tail within both bounds; the last group stays even if it exceeds them. */
function earliestCut(
  state: SessionState,
  tail: readonly number[],
  cuts: readonly number[],
  count: number,
  tokens: number,
): number {
  let start = tail.length;
  let left = tokens;
  for (; start > Math.max(0, tail.length - count); start--) {
    left -= shownTokens(state, tail[start - 1] ?? 0);
    if (left < 0) break;
  }
  return cuts.find((cut) => cut >= start) ?? cuts.at(-1) ?? 0;
}
