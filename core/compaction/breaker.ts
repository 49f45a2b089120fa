/** A rung's record: how many compactions in a row it failed, and when it last did, in Unix milliseconds. */
export interface Breaker {
  readonly failures: number;
  readonly failedAt: number;
}

export interface BreakerSettings {
  readonly breakerFailures: number;
  readonly breakerCooldownMs: number;
}

export const closedBreaker: Breaker = { failures: 0, failedAt: 0 };

export const afterFailure = ({ failures }: Breaker, now: number): Breaker => ({
  failures: failures + 1,
  failedAt: now,
});

/** How much longer the rung is left out; 0 if it may be tried. One more failure after the pause starts the next. */
export function pauseLeft({ failures, failedAt }: Breaker, now: number, settings: BreakerSettings): number {
  // A clock that was set back must not lengthen the pause.
  if (failures < settings.breakerFailures || now < failedAt) return 0;
  return Math.max(0, failedAt + settings.breakerCooldownMs - now);
}
