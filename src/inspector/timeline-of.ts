import { gaugeOf, viewOf, viewTokens } from "../../core/compaction/view.js";
import { readGauge } from "../../core/fill/gauge.js";
import type { CompactionMark, SessionEvent, ViewMark } from "../../core/session/log.js";
import { advance, emptyState, type SessionState } from "../../core/session/state.js";
import type { Call, ReportCompaction } from "./report.js";

export interface Timeline {
  readonly state: SessionState;
  readonly calls: readonly Call[];
  readonly compactions: readonly Omit<ReportCompaction, "text">[];
}

/** What a session's log says happened, call by call. */
export function timelineOf(events: readonly SessionEvent[]): Timeline {
  const calls: Call[] = [];
  const compactions: Omit<ReportCompaction, "text">[] = [];
  const stateAt = folding(events);
  let messages = 0;
  /** What the log has said since the last view. */
  let next: Partial<Pick<Call, "notice" | "skipped">> & { mark?: CompactionMark; before?: SessionState } = {};

  for (const [index, event] of events.entries()) {
    if (event.type === "messages") messages += event.headers.length;
    else if (event.type === "notice") next = { ...next, notice: event.fired?.level };
    else if (event.type === "skipped") next = { ...next, skipped: event.reason };
    else if (event.type === "compaction" && event.mark.id > compactions.length) {
      next = { ...next, mark: event.mark, before: next.before ?? stateAt(index) };
    } else if (event.type === "usage") {
      const call = calls.pop();
      if (call) calls.push({ ...call, tokens: event.measurement.prompt, isCounted: true });
    } else if (event.type === "view") {
      const { tokens, window, point } = event.view;
      const { notice, skipped, mark, before } = next;
      calls.push({ messages, tokens, isCounted: false, window, point, notice, skipped, compaction: mark?.id });
      if (mark && before) {
        const { id, method, covers, frontier, summaryTokens } = mark;
        const sizes = { tokensBefore: sizeBefore(before, stateAt(index), mark, event.view), tokensAfter: tokens };
        const carried = mark.carried.map((message) => message.id);
        compactions.push({ id, method, messages, covers, frontier, carried, summaryTokens, ...sizes });
      }
      next = {};
    }
  }
  return { state: stateAt(events.length), calls, compactions };
}

/** The state before each event, for positions that are asked for in ascending order. */
function folding(events: readonly SessionEvent[]): (index: number) => SessionState {
  let [state, done] = [emptyState, 0];
  return (index) => {
    [state, done] = [advance(state, events.slice(done, index)), index];
    return state;
  };
}

/** The log holds no size for the view that a compaction replaced, since it was never issued. This measures it again. */
function sizeBefore(
  before: SessionState,
  after: SessionState,
  { format }: CompactionMark,
  issued: Pick<ViewMark, "estimate">,
): number {
  const besideMessages = issued.estimate - viewTokens(after, viewOf(after, format));
  const view = viewOf(before, format);
  return readGauge(gaugeOf(before, view), besideMessages + viewTokens(before, view)).tokens;
}
