/**
 * A straight line through the recent steps between requests: real growth = slope × estimate + overhead. The overhead
 * is what a provider wraps around calls and results, and is most of a small step. Held as least-squares sums, where
 * x is the estimate and y the count.
 */
export interface GrowthFit {
  readonly weight: number;
  readonly x: number;
  readonly y: number;
  readonly xx: number;
  readonly xy: number;
}

export const noGrowth: GrowthFit = { weight: 0, x: 0, y: 0, xx: 0, xy: 0 };

const FADE = 0.9;
/** Errors count relative to the step, but steps below this many tokens do not count for more. */
const SMALL_STEP = 100;
/** The pull towards a slope of 1 and no overhead, as a share of one step's weight. */
const SLOPE_PRIOR = 0.1;
const OVERHEAD_PRIOR = 0.03 / SMALL_STEP ** 2;

export function withStep(fit: GrowthFit, estimated: number, counted: number): GrowthFit {
  const weight = 1 / (counted + SMALL_STEP) ** 2;
  return {
    weight: fit.weight * FADE + weight,
    x: fit.x * FADE + weight * estimated,
    y: fit.y * FADE + weight * counted,
    xx: fit.xx * FADE + weight * estimated * estimated,
    xy: fit.xy * FADE + weight * estimated * counted,
  };
}

export function lineOf({ weight, x, y, xx, xy }: GrowthFit): { readonly slope: number; readonly overhead: number } {
  const [squares, products, total] = [xx + SLOPE_PRIOR, xy + SLOPE_PRIOR, weight + OVERHEAD_PRIOR];
  const overhead = Math.max(0, (squares * y - x * products) / (squares * total - x * x));
  return { slope: (products - x * overhead) / squares, overhead };
}
