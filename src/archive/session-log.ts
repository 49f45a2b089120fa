import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Connection, SessionInfo, SessionKey } from "../../core/ports/store.js";
import type { LogEntry } from "../../core/session/log.js";
import { advance, emptyState, type SessionState } from "../../core/session/state.js";
import { parseRow } from "./parse-row.js";

/** A session's log, folded up to some revision. */
export interface Folded {
  readonly info: SessionInfo | undefined;
  readonly state: SessionState;
}

export const unwritten: Folded = { info: undefined, state: emptyState };

/** Brings `known` up to date by reading only the log entries that came after it, whichever process wrote them. */
export async function catchUp(store: Connection, key: SessionKey, known: Folded = unwritten): Promise<Folded> {
  const [info] = await store.list(key);
  if (!info) return unwritten;
  const isSameSession = known.info?.createdAt === info.createdAt && known.info.revision <= info.revision;
  const base = isSameSession ? known : unwritten;
  const revision = base.info?.revision ?? 0;
  if (revision === info.revision) return { info, state: base.state };

  const rows = await store.read(key, "log", revision + 1, info.revision);
  if (rows.length !== info.revision - revision) {
    throw new TidemarkError(
      "STORE_DAMAGED",
      `The log of session "${key.id}" has gaps. Run "tidemark doctor" on the store.`,
    );
  }
  const events = rows.flatMap((row) => parseRow<LogEntry>(key.id, row).events);
  return { info, state: advance(base.state, events) };
}
