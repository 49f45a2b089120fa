import { LRUCache } from "lru-cache";
import type { Retrieval } from "../../../core/recall/evidence/retrieval.js";
import type { Runtime } from "../../engine/runtime.js";
import { nameOf } from "../../engine/session-cache.js";
import type { SessionContext } from "../../engine/session-context.js";

const MOST_SESSIONS = 500;
const MOST_OPEN = 4;
const LIFETIME = 3_600_000;

/** One session's retrievals that are under way. Starting one too many drops the oldest. */
export class OpenRetrievals {
  private readonly open = new Map<string, { retrieval: Retrieval; readonly startedAt: number }>();
  private started = 0;
  /** When the session was first written to, which tells it from a later one of the same name. */
  createdAt: number | undefined;

  constructor(private readonly now: () => number) {}

  start(retrieval: Retrieval): string {
    const id = `r${++this.started}`;
    this.open.set(id, { retrieval, startedAt: this.now() });
    for (const oldest of [...this.open.keys()].slice(0, -MOST_OPEN)) this.open.delete(oldest);
    return id;
  }

  ids(): string[] {
    for (const [id, { startedAt }] of this.open) if (this.now() - startedAt > LIFETIME) this.open.delete(id);
    return [...this.open.keys()];
  }

  get(id: string): Retrieval | undefined {
    return this.ids().includes(id) ? this.open.get(id)?.retrieval : undefined;
  }

  /** Changes it as it is at this moment, since calls may run side by side. */
  change(id: string, step: (retrieval: Retrieval) => Retrieval): void {
    const entry = this.open.get(id);
    if (entry) entry.retrieval = step(entry.retrieval);
  }

  close(id: string): void {
    this.open.delete(id);
  }
}

const engines = new WeakMap<Runtime, LRUCache<string, OpenRetrievals>>();

/** They are kept in the engine's memory, by owner and session, so they outlive any one `engine.session()`. */
export async function retrievalsOf({ runtime, key, archive }: SessionContext): Promise<OpenRetrievals> {
  const [info] = await archive.sessions(key.id);
  const sessions = engines.get(runtime) ?? new LRUCache<string, OpenRetrievals>({ max: MOST_SESSIONS });
  engines.set(runtime, sessions);
  const known = sessions.get(nameOf(key));
  const isSame = known && (known.createdAt === undefined || known.createdAt === info?.createdAt);
  const retrievals = isSame ? known : new OpenRetrievals(runtime.now);
  retrievals.createdAt = info?.createdAt;
  sessions.set(nameOf(key), retrievals);
  return retrievals;
}
