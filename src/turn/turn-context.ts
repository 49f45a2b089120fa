import { TidemarkError } from "../../adapters/tidemark-error.js";
import { gaugeOf, sumTokens, type View, viewOf, viewTokens } from "../../core/compaction/view.js";
import { compactionPoint } from "../../core/fill/compaction-point.js";
import { type Calibration, type Reading, readGauge } from "../../core/fill/gauge.js";
import type { Warning } from "../../core/ports/session.js";
import { hashText } from "../../core/transcript/fingerprint.js";
import type { Runtime } from "../engine/runtime.js";
import type { TurnOptions } from "./call-options.js";
import type { Draft } from "./draft.js";
import type { History } from "./history.js";

/** The request around the messages: its limits, and what is sent beside them. */
export interface Envelope {
  readonly window: number;
  /** The window less the reserved output. */
  readonly room: number;
  readonly point: number;
  /** The system prompt and tools that are sent beside the messages, as text and in tokens. */
  readonly text: string;
  readonly tokens: number;
}

/** What the steps of one turn share. */
export interface TurnContext {
  readonly draft: Draft;
  readonly history: History;
  readonly envelope: Envelope;
  readonly options: TurnOptions;
  readonly warnings: Warning[];
  /** The summary that this turn wrote, which the store does not hold yet. */
  freshSummary?: { readonly id: number; readonly text: string };
}

export function envelopeOf({ settings, countTokens }: Runtime, options: TurnOptions): Envelope {
  const { contextWindow = settings.contextWindow, maxOutputTokens = settings.maxOutputTokens, model } = options;
  if (contextWindow === undefined) {
    throw new TidemarkError(
      "INVALID_OPTION",
      "contextWindow is missing: pass the model's window, in tokens, to createEngine or to this call.",
    );
  }
  if (maxOutputTokens >= contextWindow) {
    throw new TidemarkError(
      "INVALID_OPTION",
      `maxOutputTokens: expected less than the contextWindow of ${contextWindow}, got ${maxOutputTokens}.`,
    );
  }
  const text = [options.system, options.tools].map(asText).join("");
  const point = compactionPoint({ contextWindow, maxOutputTokens, model }, settings.compaction);
  return {
    window: contextWindow,
    room: contextWindow - maxOutputTokens,
    point,
    text,
    tokens: text ? countTokens(text) : 0,
  };
}

function asText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value ?? undefined, (key, field) => (key === "cache_control" ? undefined : field)) ?? "";
  } catch (cause) {
    throw new TidemarkError(
      "INVALID_OPTION",
      "system and tools: expected the JSON data that is sent to the provider.",
      { cause },
    );
  }
}

export const currentView = ({ draft, history }: TurnContext): View => viewOf(draft.state, history.format.name);

/** The estimated size of the system prompt and tools, whether they are among the messages or beside them. */
export const fixedTokens = ({ draft, envelope }: TurnContext): number =>
  envelope.tokens + sumTokens(draft.state, draft.state.preamble);

/** The fingerprint of everything that precedes the conversation. */
export const frameOf = ({ draft, envelope }: TurnContext): string =>
  hashText(`${draft.state.preamble} ${envelope.text}`);

export const calibrationOf = ({ draft }: TurnContext): Calibration => ({
  ...draft.state.calibration,
  isExact: draft.context.runtime.settings.countTokens !== undefined,
});

/** The size of the request as the draft stands. */
export function measure(turn: TurnContext): Reading & { readonly estimate: number } {
  const view = currentView(turn);
  const estimate = turn.envelope.tokens + viewTokens(turn.draft.state, view);
  return { ...readGauge({ ...gaugeOf(turn.draft.state, view), calibration: calibrationOf(turn) }, estimate), estimate };
}

/** `tokens` as a share of what the settings measure the fill against. */
export function ratioOf({ draft, envelope }: TurnContext, tokens: number): number {
  const { compaction, notices } = draft.context.runtime.settings;
  return tokens / (compaction.enabled && notices.basis === "compaction" ? envelope.point : envelope.window);
}
