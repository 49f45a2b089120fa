import { emptyTally, type Tally } from "../../core/fill/tally.js";
import type { Connection, SessionInfo } from "../../core/ports/store.js";
import type { LogEntry } from "../../core/session/log.js";
import { parseRow } from "../archive/parse-row.js";
import { Overtaken, untilWritten } from "../archive/until-written.js";
import { throwIfAborted } from "../engine/abort.js";
import type { Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import type { SessionContext } from "../engine/session-context.js";

/** A tally is the newest entry of its session's log. It has no events, so to an archive the session is merely empty. */
interface TallyEntry extends LogEntry {
  readonly tally?: Tally;
}

const DAY = 86_400_000;
const LIFETIME = 30 * DAY;
const PRUNE_INTERVAL = DAY / 24;

const prunedAt = new WeakMap<Runtime, number>();

/** Stores the tally that `change` makes of the session's last one, after the session's earlier calls. */
export async function changeTally<Result extends { readonly tally: Tally }>(
  { runtime, key }: SessionContext,
  change: (tally: Tally) => Result,
  signal?: AbortSignal,
): Promise<Result> {
  const { store } = runtime;
  const write = async () => {
    const now = runtime.now();
    await prune(runtime, now);
    return untilWritten(key.id, async () => {
      const [stored] = await store.list(key);
      const last = stored && (await lastEntry(store, stored));
      const tally = (last && now - last.at <= LIFETIME ? last.tally : undefined) ?? emptyTally;
      const result = change(tally);
      throwIfAborted(signal);
      if (JSON.stringify(result.tally) === JSON.stringify(tally)) return result;

      const known = stored ?? { ...key, revision: 0, messages: 0, createdAt: now, updatedAt: now };
      const info = { ...known, revision: known.revision + 1, updatedAt: known.messages > 0 ? known.updatedAt : now };
      const body = JSON.stringify({ at: now, events: [], tally: result.tally } satisfies TallyEntry);
      if (await store.append({ info, rows: [{ kind: "log", id: info.revision, body }], index: [] })) return result;
      throw new Overtaken();
    });
  };
  return runtime.queues.run(nameOf(key), write, signal);
}

async function lastEntry(store: Connection, { owner, id, revision }: SessionInfo): Promise<TallyEntry | undefined> {
  const [row] = await store.read({ owner, id }, "log", revision, revision);
  return row && parseRow<TallyEntry>(id, row);
}

/** Removes the sessions that hold nothing but an old tally. */
async function prune(runtime: Runtime, now: number): Promise<void> {
  if (now - (prunedAt.get(runtime) ?? -Infinity) < PRUNE_INTERVAL) return;
  prunedAt.set(runtime, now);
  const { store } = runtime;
  const isExpired = ({ messages, updatedAt }: SessionInfo) => messages === 0 && now - updatedAt > LIFETIME;
  for (const { owner, id } of (await store.list({})).filter(isExpired)) {
    // Removing takes time, in which a session further down the list may have come back to life.
    const [info] = await store.list({ owner, id });
    if (info && isExpired(info) && (await lastEntry(store, info))?.tally) await store.remove({ owner, id });
  }
}
