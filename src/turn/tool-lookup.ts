import { type Message, partsOf } from "../../core/transcript/message.js";

/** How many messages before a result its call is looked for. */
const LOOKBACK = 256;

/**
 * Finds the tool behind a call id, for the message at a position. `callerAt` gives the message at a position if it may
 * hold calls; each is asked for once.
 */
export function toolLookup(callerAt: (position: number) => Message | undefined) {
  const names = new Map<number, ReadonlyMap<string, string>>();
  return (position: number) =>
    (callId: string): string | undefined => {
      for (let at = position; at >= Math.max(0, position - LOOKBACK); at--) {
        const caller = names.has(at) ? undefined : callerAt(at);
        const calls = names.get(at) ?? new Map(caller && partsOf(caller, "call").map(({ id, name }) => [id, name]));
        names.set(at, calls);
        if (calls.has(callId)) return calls.get(callId);
      }
      return undefined;
    };
}
