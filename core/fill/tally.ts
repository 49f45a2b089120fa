import { sumOf } from "../sum-of.js";
import { type Calibration, calibrate, type Gauge, type Measurement, uncalibrated } from "./gauge.js";
import type { Fired } from "./notice-level.js";
import type { NoticeFacts } from "./notice-text.js";

// A session without an archive keeps counts and nothing else. They are stored as JSON: add fields, never change them.

/** A point in a conversation: so many messages, of so many estimated tokens. If both match, it is taken as the same. */
export interface Position {
  readonly messages: number;
  readonly tokens: number;
}

interface Request {
  readonly end: Position;
  readonly estimate: number;
  readonly fill: number;
  readonly model?: string | undefined;
  /** Whether it starts with the whole of the last measured request. */
  readonly onlyGrew: boolean;
}

export interface Tally {
  readonly calibration: Calibration;
  readonly request?: Request | undefined;
  readonly measured?: { readonly request: Request; readonly measurement: Measurement } | undefined;
  readonly fired?: Fired | undefined;
  /** The notices that were put into messages, each into the one that ends at `end`. */
  readonly instructions: readonly (NoticeFacts & { readonly end: Position })[];
}

/** What counting needs of a message. */
export interface Counted {
  readonly tokens: number;
  readonly isReply: boolean;
}

export const emptyTally: Tally = { calibration: uncalibrated, instructions: [] };

/** A request below this share of the measured one has been compacted, and the measurement is not of it. */
const LEAST_KEPT = 0.8;

const tokensOf = (messages: readonly Counted[]): number => sumOf(messages, ({ tokens }) => tokens);

export const endOf = (conversation: readonly Counted[]): Position => ({
  messages: conversation.length,
  tokens: tokensOf(conversation),
});

export const passes = (conversation: readonly Counted[], { messages, tokens }: Position): boolean =>
  messages <= conversation.length && tokensOf(conversation.slice(0, messages)) === tokens;

/** What the tally says about a request that holds `conversation` and is estimated at `estimate`. */
export function gaugeFor({ calibration, measured }: Tally, conversation: readonly Counted[], estimate: number): Gauge {
  if (!measured || estimate < measured.measurement.estimate * LEAST_KEPT) {
    return { calibration, measurement: undefined, replyEstimate: undefined };
  }
  const { end } = measured.request;
  const since = passes(conversation, end) ? conversation.slice(end.messages) : [];
  const next = since.findIndex(({ isReply }) => !isReply);
  const reply = next < 0 ? since : since.slice(0, next);
  return {
    calibration,
    measurement: measured.measurement,
    replyEstimate: reply.length > 0 ? tokensOf(reply) : undefined,
  };
}

export function withRequest(
  tally: Tally,
  conversation: readonly Counted[],
  sizes: Omit<Request, "end" | "onlyGrew">,
): Tally {
  const earlier = tally.measured?.request;
  const onlyGrew = earlier !== undefined && earlier.model === sizes.model && passes(conversation, earlier.end);
  return { ...tally, request: { ...sizes, end: endOf(conversation), onlyGrew } };
}

/** The tally after the provider has counted the last request. */
export function withUsage(tally: Tally, prompt: number, reply: number | undefined): Tally {
  const { request, measured, calibration } = tally;
  if (!request || prompt === 0) return tally;
  const measurement = { prompt, reply, estimate: request.estimate };
  const previous = request.onlyGrew ? measured?.measurement : undefined;
  return { ...tally, measured: { request, measurement }, calibration: calibrate(calibration, previous, measurement) };
}
