import { type GrowthFit, lineOf, noGrowth, withStep } from "./growth-fit.js";

/** A provider's count for one request, beside our estimate of the same request. */
export interface Measurement {
  readonly prompt: number;
  readonly reply: number | undefined;
  readonly estimate: number;
}

/** What the measurements so far say about our estimates. It outlives compactions; a measurement does not. */
export interface Calibration {
  /** Growth between requests as the provider counted it and as we estimated it, both fading with age. */
  readonly counted: number;
  readonly estimated: number;
  /** The same steps as a line, which predicts a single step better than their ratio does. */
  readonly fit: GrowthFit;
  /** Tokens in each request that the host did not show us, such as tool definitions it did not pass. */
  readonly hidden: number;
  /** The last count is too low to be of the whole request, as from a server that silently truncates. */
  readonly isDoubtful?: boolean;
  /** The estimates come from the user's exact counter. */
  readonly isExact?: boolean;
}

/** Starts as if this many tokens had been estimated exactly, so that one odd turn does not swing the scale. */
const PRIOR_TOKENS = 200;
const FADE = 0.9;
/** Growth further from the estimate than this factor is a change of request, not an error of ours. */
const MOST_ERROR = 2.5;
/** How far an estimate may fall short without the request overflowing. */
const ESTIMATE_MARGIN = 1.15;
/** An exact counter sees the texts, but not all that a provider wraps around them. */
const EXACT_MARGIN = 1.03;
/** The most that a provider is believed to wrap around one step. */
const MOST_OVERHEAD = 100;
/** The share of a step's overhead that its reply's count leaves out. */
const OVERHEAD_AFTER_REPLY = 0.2;
/** A reply's count below this share of our estimate was taken before its stream had ended. */
const LEAST_REPLY = 0.8;

export const uncalibrated: Calibration = { counted: PRIOR_TOKENS, estimated: PRIOR_TOKENS, fit: noGrowth, hidden: 0 };

/** Real tokens for each estimated one. */
export const scaleOf = ({ counted, estimated }: Calibration): number => counted / estimated;

/** Learns from a new measurement. `previous` is the one before it, if the view only grew in between. */
export function calibrate(calibration: Calibration, previous: Measurement | undefined, next: Measurement): Calibration {
  const counted = previous ? next.prompt - previous.prompt : 0;
  const estimated = previous ? next.estimate - previous.estimate : 0;
  const isStep = estimated > 0 && counted > estimated / MOST_ERROR && counted < estimated * MOST_ERROR + MOST_OVERHEAD;
  const isTelling = isStep && counted < estimated * MOST_ERROR;
  const growth = isTelling
    ? { counted: calibration.counted * FADE + counted, estimated: calibration.estimated * FADE + estimated }
    : calibration;
  const explained = (next.estimate * growth.counted) / growth.estimated;
  return {
    counted: growth.counted,
    estimated: growth.estimated,
    fit: isStep ? withStep(calibration.fit, estimated, counted) : calibration.fit,
    hidden: Math.max(0, Math.round(next.prompt - explained)),
    isDoubtful: next.prompt < next.estimate / MOST_ERROR || (estimated > 0 && counted <= 0),
  };
}

export interface Reading {
  /** The best guess at the request's size. */
  readonly tokens: number;
  /** A size that the request is very unlikely to exceed. */
  readonly atMost: number;
  readonly measured: boolean;
}

export interface Gauge {
  readonly calibration: Calibration;
  /** The last measurement, if it is of this branch and no compaction came after it. */
  readonly measurement: Measurement | undefined;
  /** Our estimate of the reply to the measured request, if that reply is in the view. */
  readonly replyEstimate: number | undefined;
}

/** The factor from an estimate to a size that is safe to plan with. */
export const safeScale = (calibration: Calibration): number =>
  Math.max(1, scaleOf(calibration)) * (calibration.isExact ? EXACT_MARGIN : ESTIMATE_MARGIN);

/** The size of a request that we estimate at `estimate`: the last measured prompt, its reply, and what came after. */
export function readGauge({ calibration, measurement, replyEstimate }: Gauge, estimate: number): Reading {
  const scale = scaleOf(calibration);
  if (!measurement) {
    return {
      tokens: Math.round(estimate * scale),
      atMost: Math.ceil(estimate * safeScale(calibration)),
      measured: false,
    };
  }
  const growth = estimate - measurement.estimate;
  const { slope, overhead } = growth > 0 ? lineOf(calibration.fit) : { slope: scale, overhead: 0 };
  const { reply } = measurement;
  const isReplyCounted = reply !== undefined && replyEstimate !== undefined && reply >= replyEstimate * LEAST_REPLY;
  const added = isReplyCounted
    ? reply + (growth - replyEstimate) * slope + overhead * OVERHEAD_AFTER_REPLY
    : growth * slope + overhead;
  const mostAdded = growth > 0 ? growth * safeScale(calibration) + overhead : growth / ESTIMATE_MARGIN;
  return {
    tokens: Math.max(0, Math.round(measurement.prompt + added)),
    atMost: Math.ceil(
      Math.max(measurement.prompt + mostAdded, calibration.isDoubtful ? estimate * safeScale(calibration) : 0),
    ),
    measured: true,
  };
}

/** The fill to compare with earlier ones. A measured reading includes the hidden tokens; an estimated one does not. */
export const wholeFill = ({ tokens, measured }: Reading, { hidden }: Calibration): number =>
  measured ? tokens : tokens + hidden;
