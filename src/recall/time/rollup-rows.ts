import { TidemarkError } from "../../../adapters/tidemark-error.js";
import type { Digest } from "../../../core/brief/index.js";
import type { Row } from "../../../core/ports/store.js";
import type { Stretch } from "../../../core/recall/time/plan-rollups.js";
import type { Header } from "../../../core/session/log.js";
import { isFields, parseJson } from "../../../core/transcript/json.js";
import { nameOf } from "../../engine/session-cache.js";
import type { SessionContext } from "../../engine/session-context.js";

/** The body of a `rollup-day`, `rollup-week` or `rollup-month` row, whose id is the stretch's first day. Derived. */
export interface Rollup {
  /** A hash of its messages and settings. A row with another one is stale. */
  readonly stamp: string;
  readonly digest: Digest;
  /** A summarizer's text. */
  readonly written?: string | undefined;
}

const kindOf = ({ level }: Stretch): string => `rollup-${level}`;

export const rowOf = (stretch: Stretch, rollup: Rollup): Row => ({
  kind: kindOf(stretch),
  id: stretch.first,
  body: JSON.stringify(rollup),
});

export async function readRollup(
  { archive }: SessionContext,
  sessionId: string,
  stretch: Stretch,
  stamp: string,
): Promise<Rollup | undefined> {
  const [row] = await archive.rows(sessionId, kindOf(stretch), stretch.first, stretch.first);
  const body: unknown = row && parseJson(row.body);
  const isCurrent = (value: unknown): value is Rollup => isFields(value) && value.stamp === stamp;
  return isCurrent(body) ? body : undefined;
}

/** Keeps rows that were made from `headers`, unless their session was deleted meanwhile or may not be written to. */
export async function keepRollups(
  { runtime, archive, key: asking }: SessionContext,
  sessionId: string,
  headers: readonly Header[],
  rows: readonly Row[],
): Promise<void> {
  if (!runtime.persists || rows.length === 0) return;
  const key = { owner: asking.owner, id: sessionId };
  const write = async () => {
    const [info] = await archive.sessions(sessionId);
    if (!info || runtime.privacy.accessOf(sessionId, info.platform) !== "write") return;
    const current = (await archive.state(sessionId)).headers;
    if (headers.some(({ print }, index) => print !== current[index]?.print)) return;
    await runtime.store.put(key, rows);
    // Deleting a whole owner does not wait in this session's queue.
    if ((await archive.sessions(sessionId)).length === 0) await runtime.store.remove(key);
  };
  try {
    await runtime.queues.run(nameOf(key), write);
  } catch (error) {
    // A read-only or full store only means that the rollup is built again next time.
    if (!(error instanceof TidemarkError)) throw error;
  }
}
