export type NoticeLevel = 1 | 2;

/** The highest notice given since the levels were last armed, and the fill at the time. */
export interface Fired {
  readonly level: NoticeLevel;
  readonly tokens: number;
}

export interface NoticeInput {
  readonly tokens: number;
  readonly ratio: number;
  readonly measured: boolean;
  /** Whether the history may have been compacted since the last notice, by the engine or by the host. */
  readonly compacted: boolean;
  /** False while a notice has to wait, as inside a tool loop. */
  readonly canDeliver: boolean;
}

export interface NoticeStep {
  readonly fired: Fired | undefined;
  /** The notice to give now. */
  readonly due: NoticeLevel | undefined;
}

/** A fill below this share of what it was at the last notice is clearly lower. */
const CLEARLY_LOWER = 0.8;

/** Advances the notice state by one turn. Each level fires once, until a compaction has clearly lowered the fill. */
export function stepNotices(
  previous: Fired | undefined,
  { tokens, ratio, measured, compacted, canDeliver }: NoticeInput,
  [first, second]: readonly [number, number] = [0.7, 0.9],
): NoticeStep {
  const isRearmed = previous !== undefined && compacted && ratio < first && tokens < previous.tokens * CLEARLY_LOWER;
  const fired = isRearmed ? undefined : previous;
  const level = ratio >= second ? 2 : ratio >= first ? 1 : undefined;
  const isDue = measured && canDeliver && level !== undefined && level > (fired?.level ?? 0);
  return isDue ? { fired: { level, tokens }, due: level } : { fired, due: undefined };
}
