import { distinctSpans, type Place } from "./verified-span.js";

export const MOST_SEARCHES = 3;
export const MOST_SLOTS = 12;
export const MOST_REFS = 40;

/** One thing that has to be found. */
export interface Slot {
  readonly id: string;
  readonly description: string | undefined;
  readonly least: number;
  readonly places: readonly Place[];
}

/** A search for the evidence that one question needs. A value: each step returns a new one. */
export interface Retrieval {
  readonly question: string;
  readonly questionDate: string | undefined;
  readonly slots: readonly Slot[];
  /** A hash of each search made. */
  readonly searches: readonly string[];
}

/** A place that is cited twice fills a slot once. */
export const fillSlot = (retrieval: Retrieval, slotId: string, spans: readonly Place[]): Retrieval => ({
  ...retrieval,
  slots: retrieval.slots.map((slot) => {
    if (slot.id !== slotId) return slot;
    const added = spans.map(({ sessionId, id, span }) => ({ sessionId, id, span }));
    return { ...slot, places: distinctSpans([...slot.places, ...added]).slice(0, MOST_REFS) };
  }),
});

export const missingSlots = ({ slots }: Retrieval): Slot[] =>
  slots.filter(({ places, least }) => places.length < least);
