import type { Skipped } from "./recording.js";

/** Collects what a reader leaves out, grouped by reason. */
export class SkipLog {
  private readonly byReason = new Map<string, Skipped>();

  add(reason: string, place: string, times = 1): void {
    const { count = 0, first = place } = this.byReason.get(reason) ?? {};
    this.byReason.set(reason, { reason, count: count + times, first });
  }

  get all(): Skipped[] {
    return [...this.byReason.values()];
  }
}

export const NOT_CONVERSATION = "records that hold no message";
export const ABANDONED = "messages that were undone or are on an abandoned branch";
export const OWN_SUMMARY = "the agent's summaries of messages that are still there";
