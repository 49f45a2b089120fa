import { type Calibration, calibrate, type Measurement, uncalibrated } from "../fill/gauge.js";
import type { Fired } from "../fill/notice-level.js";
import { joinRanges, type Ranges, sharedLength, sliceRanges, startsWith } from "../transcript/ranges.js";
import type { CompactionMark, Form, Header, SessionEvent, ViewMark } from "./log.js";

/** Everything the engine knows of a session, short of its texts. A value: `advance` returns a new one. */
export interface SessionState {
  /** Message `id` is at `id - 1`. */
  readonly headers: readonly Header[];
  /** The current branch: its leading system messages, then the conversation. */
  readonly preamble: readonly number[];
  readonly path: Ranges;
  /** What has followed each message on some branch, where that was not simply the next number. */
  readonly jumps: ReadonlyMap<number, readonly number[]>;
  /** How many conversation messages the host passed last. */
  readonly lastLength: number;
  /** Every form issued for a message, the current one last. */
  readonly forms: ReadonlyMap<number, readonly Form[]>;
  /** The number of summary nodes. */
  readonly summaries: number;
  /** Compaction `id` is at `id - 1`. */
  readonly compactions: readonly CompactionMark[];
  readonly lastView: ViewMark | undefined;
  /** How many messages were stored when that view was issued. */
  readonly storedAtLastView: number;
  readonly lastUsage:
    | { readonly measurement: Measurement; readonly cached: number; readonly view: ViewMark }
    | undefined;
  readonly calibration: Calibration;
  /** `compactions` is how many there were at the time. */
  readonly notices: readonly {
    readonly after: number;
    readonly fired: Fired | undefined;
    readonly compactions: number;
  }[];
  readonly pins: readonly number[];
  /** Why the last compaction that was called for did not happen, if none has happened since. */
  readonly skipped: string | undefined;
}

export const emptyState: SessionState = {
  headers: [],
  preamble: [],
  path: [],
  jumps: new Map(),
  lastLength: 0,
  forms: new Map(),
  summaries: 0,
  compactions: [],
  lastView: undefined,
  storedAtLastView: 0,
  lastUsage: undefined,
  calibration: uncalibrated,
  notices: [],
  pins: [],
  skipped: undefined,
};

/** The state after `events`. Each collection is copied at most once, so a whole log folds in linear time. */
export function advance(state: SessionState, events: readonly SessionEvent[]): SessionState {
  const next: { -readonly [Key in keyof SessionState]: SessionState[Key] } = { ...state };
  const headers: (readonly Header[])[] = [];
  let stored = state.headers.length;
  let compactions: CompactionMark[] | undefined;
  let notices: SessionState["notices"][number][] | undefined;
  let jumps: Map<number, readonly number[]> | undefined;
  let pins: Set<number> | undefined;
  let forms: Map<number, readonly Form[]> | undefined;

  for (const event of events) {
    switch (event.type) {
      case "messages":
        headers.push(event.headers);
        stored += event.headers.length;
        break;
      case "branch": {
        const path = joinRanges(sliceRanges(next.path, 0, event.kept ?? 0), event.path);
        for (const [from, to] of jumpsIn(path, sharedLength(path, next.path))) {
          const known = next.jumps.get(from) ?? [];
          if (known.includes(to)) continue;
          jumps ??= new Map(state.jumps);
          next.jumps = jumps.set(from, [...known, to]);
        }
        next.preamble = event.preamble;
        next.path = path;
        next.lastLength = event.length;
        break;
      }
      case "form":
        forms ??= new Map(state.forms);
        forms.set(event.form.id, [...(forms.get(event.form.id) ?? []), event.form]);
        break;
      case "summaries":
        next.summaries = event.count;
        break;
      case "compaction":
        compactions ??= [...state.compactions];
        compactions[event.mark.id - 1] = event.mark;
        next.compactions = compactions;
        next.skipped = undefined;
        break;
      case "view":
        next.lastView = { path: next.path, ...event.view };
        next.storedAtLastView = stored;
        break;
      case "usage":
        Object.assign(next, measured(next, event.measurement, event.cached));
        break;
      case "notice":
        notices ??= [...state.notices];
        notices.push({ after: event.after, fired: event.fired, compactions: next.compactions.length });
        break;
      case "pin":
        pins ??= new Set(state.pins);
        pins.delete(event.id);
        if (event.pinned) pins.add(event.id);
        break;
      case "skipped":
        next.skipped = event.reason;
        break;
    }
  }
  if (headers.length > 0) next.headers = state.headers.concat(headers.flat());
  return { ...next, ...(forms && { forms }), ...(notices && { notices }), ...(pins && { pins: [...pins] }) };
}

/** Where `path` goes from one run to the next, from position `from` on. */
function jumpsIn(path: Ranges, from: number): [from: number, to: number][] {
  const runs = sliceRanges(path, Math.max(0, from - 1));
  return runs.slice(1).map(([first], index) => [runs[index]?.[1] ?? 0, first]);
}

function measured(
  { lastView: view, lastUsage, calibration }: SessionState,
  measurement: Measurement,
  cached: number,
): Partial<SessionState> {
  if (!view) return {};
  const earlier = lastUsage?.view;
  const onlyGrew =
    earlier?.compaction === view.compaction && earlier.model === view.model && startsWith(view.path, earlier.path);
  return {
    lastUsage: { measurement, cached, view },
    calibration: calibrate(calibration, onlyGrew ? lastUsage?.measurement : undefined, measurement),
  };
}

export function headerOf(state: SessionState, id: number): Header {
  const header = state.headers[id - 1];
  if (!header) throw new RangeError(`The session has no message #${id}.`);
  return header;
}

/** The form in which message `id` is shown now, unless that is its original. */
export const formOf = (state: SessionState, id: number): Form | undefined => state.forms.get(id)?.at(-1);

/** The size of message `id` as it is shown. */
export const shownTokens = (state: SessionState, id: number): number =>
  (formOf(state, id) ?? headerOf(state, id)).tokens;

/** The fingerprint of message `id` as it is shown. */
export const shownPrint = (state: SessionState, id: number): string => (formOf(state, id) ?? headerOf(state, id)).print;
