export interface PointRule {
  /** The share of the usable window. Undefined: 0.75 for windows under 512K, else 0.5. */
  readonly threshold?: number | undefined;
  /** Shares by model; the longest key that the model's name contains wins over `threshold`. */
  readonly modelThresholds?: Readonly<Record<string, number>> | undefined;
  /** A cap on the result. */
  readonly thresholdTokens?: number | undefined;
  /** `"hermes"` applies Hermes Agent's floors on top: 0.75 under 512K whatever the threshold, and 64,000 tokens. */
  readonly rule?: "default" | "hermes" | undefined;
}

export interface ModelWindow {
  readonly contextWindow: number;
  readonly maxOutputTokens?: number | undefined;
  readonly model?: string | undefined;
}

const LARGE_WINDOW = 512_000;
const HERMES_FLOOR = 64_000;

/** The fill, in tokens, at which a conversation is compacted. */
export function compactionPoint(
  { contextWindow, maxOutputTokens = 0, model }: ModelWindow,
  rule: PointRule = {},
): number {
  const usable = contextWindow > maxOutputTokens ? contextWindow - maxOutputTokens : contextWindow;
  const least = contextWindow < LARGE_WINDOW ? 0.75 : 0;
  const chosen = modelShare(model, rule.modelThresholds) ?? rule.threshold;
  const point =
    rule.rule === "hermes"
      ? hermesPoint(usable, Math.max(chosen ?? 0.5, least))
      : Math.floor(usable * (chosen ?? Math.max(0.5, least)));
  return Math.max(1, Math.min(point, rule.thresholdTokens ?? point));
}

function hermesPoint(usable: number, share: number): number {
  const point = Math.max(Math.floor(usable * share), HERMES_FLOOR);
  return point >= usable ? Math.floor(usable * 0.85) : point;
}

function modelShare(model: string | undefined, shares: Readonly<Record<string, number>> = {}): number | undefined {
  const matching = Object.entries(shares).filter(([name]) => model?.includes(name));
  return matching.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}
