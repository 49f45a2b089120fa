export type NoticeLevel = 1 | 2;

/** The highest notice given since the levels were last armed, and the fill at the time. */
export interface Fired {
  readonly level: NoticeLevel;
  readonly tokens: number;
}

export interface NoticeInput {
  readonly tokens: number;
  readonly ratio: number;
  /** Whether `tokens` rests on a provider's count. No notice is given on estimates alone. */
  readonly measured: boolean;
  /** The fill of the last request, if the history may have been compacted since, by the engine or by the host. */
  readonly compactedFrom?: number | undefined;
  /** True while a notice has to wait, as inside a tool loop. */
  readonly mustWait?: boolean | undefined;
}

export interface NoticeStep {
  /** The state for the next step: the same object if nothing changed. */
  readonly fired: Fired | undefined;
  /** The notice to give now. */
  readonly due: NoticeLevel | undefined;
}

/** A fill below this share of what it was is clearly lower. */
const CLEARLY_LOWER = 0.8;

/** Advances the notice state by one turn. Each level fires once, until a compaction has clearly lowered the fill. */
export function stepNotices(
  previous: Fired | undefined,
  { tokens, ratio, measured, compactedFrom, mustWait }: NoticeInput,
  [first, second]: readonly [number, number] = [0.7, 0.9],
): NoticeStep {
  const isLowered =
    compactedFrom !== undefined && tokens < Math.max(compactedFrom, previous?.tokens ?? 0) * CLEARLY_LOWER;
  const fired = isLowered && ratio < first ? undefined : previous;
  const level = ratio >= second ? 2 : ratio >= first ? 1 : undefined;
  const isDue = measured && !mustWait && level !== undefined && level > (fired?.level ?? 0);
  return isDue ? { fired: { level, tokens }, due: level } : { fired, due: undefined };
}
