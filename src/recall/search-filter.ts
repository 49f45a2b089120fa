import type { Role } from "../../core/transcript/message.js";
import type { Archived } from "./archived.js";

/** Narrows a search. Whatever it says, a search stays within the asking session's reach. */
export interface SearchFilter {
  /** Default: every session within reach. */
  readonly sessionId?: string | undefined;
  /** Rules out particular sessions, messages (positive ids) or summaries (negative ids). */
  readonly admits?: ((sessionId: string, id: number) => boolean) | undefined;
  /** Default: messages. */
  readonly include?: "messages" | "summaries" | "all" | undefined;
  /** Summaries have no role, so this leaves them out. */
  readonly roles?: readonly Role[] | undefined;
  /** Unix milliseconds, both inclusive. A summary is as old as its last message. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
  /** A platform. A summary has those of all the messages below it. */
  readonly source?: string | undefined;
}

export const isInPeriod = (at: number, { from = -Infinity, to = Infinity }: SearchFilter): boolean =>
  from <= at && at <= to;

export function passes(item: Archived, filter: SearchFilter): boolean {
  const { sessionId = item.sessionId, include = "messages", admits, roles, source } = filter;
  return (
    sessionId === item.sessionId &&
    admits?.(item.sessionId, item.id) !== false &&
    include !== (item.id < 0 ? "messages" : "summaries") &&
    (!roles || roles.some((role) => role === item.role)) &&
    (source === undefined || item.sources.includes(source)) &&
    isInPeriod(item.at, filter)
  );
}
