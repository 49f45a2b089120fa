import type { IndexEntry, Row, SessionInfo } from "../../core/ports/store.js";
import type { LogEntry, SessionEvent } from "../../core/session/log.js";
import { advance, type SessionState } from "../../core/session/state.js";
import type { Folded } from "../archive/session-log.js";
import { Overtaken, untilWritten } from "../archive/until-written.js";
import { throwIfAborted } from "../engine/abort.js";
import { nameOf } from "../engine/session-cache.js";
import type { SessionContext } from "../engine/session-context.js";

/** Changes to one session. They show in `state` at once, and reach the store, all or none, at `commit`. */
export class Draft {
  state: SessionState;
  readonly now: number;
  private info: SessionInfo | undefined;
  private events: SessionEvent[] = [];
  private rows: Row[] = [];
  private index: IndexEntry[] = [];

  constructor(
    readonly context: SessionContext,
    { info, state }: Folded,
  ) {
    this.info = info;
    this.state = state;
    this.now = context.runtime.now();
  }

  /** The session's labels: those given to its handle, or else the stored ones. */
  get labels(): SessionContext["labels"] {
    const {
      title = this.info?.title,
      platform = this.info?.platform,
      parent = this.info?.parent,
    } = this.context.labels;
    return { title, platform, parent };
  }

  add(...events: SessionEvent[]): void {
    this.addAll(events);
  }

  addAll(events: readonly SessionEvent[]): void {
    if (events.length === 0) return;
    this.events = this.events.concat(events);
    this.state = advance(this.state, events);
  }

  write(kind: string, id: number, value: unknown, entry?: IndexEntry): void {
    this.rows.push({ kind, id, body: JSON.stringify(value) });
    if (entry) this.index.push(entry);
  }

  /** Returns a function that takes back everything added since this call. No commit may come between the two. */
  savepoint(): () => void {
    const { state, events } = this;
    const [rows, index] = [this.rows.length, this.index.length];
    return () => {
      Object.assign(this, { state, events, rows: this.rows.slice(0, rows), index: this.index.slice(0, index) });
    };
  }

  async commit(): Promise<void> {
    if (this.events.length === 0) return;
    const { runtime, key } = this.context;
    const { headers } = this.state;
    const info: SessionInfo = {
      ...key,
      ...this.labels,
      revision: (this.info?.revision ?? 0) + 1,
      messages: headers.length,
      // A session is as old as its messages, so imported history keeps its own times.
      createdAt: this.info?.createdAt ?? headers[0]?.at ?? this.now,
      updatedAt: headers.at(-1)?.at ?? this.now,
    };
    this.write("log", info.revision, { at: this.now, events: this.events } satisfies LogEntry);
    if (!(await runtime.store.append({ info, rows: this.rows, index: this.index }))) throw new Overtaken();
    if (runtime.persists && this.index.length > 0) runtime.meaning?.indexer.follow(key);
    Object.assign(this, { info, events: [], rows: [], index: [] });
    runtime.sessions.keep(key, { info, state: this.state });
  }
}

/** Runs `work` on the session's newest state and commits it, after the session's earlier calls and never beside them. */
export async function inDraft<Value>(
  context: SessionContext,
  work: (draft: Draft) => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  const { runtime, key } = context;
  const attempt = async (): Promise<Value> => {
    const draft = new Draft(context, await runtime.sessions.fold(key));
    const value = await work(draft);
    throwIfAborted(signal);
    await draft.commit();
    return value;
  };
  return runtime.queues.run(nameOf(key), () => untilWritten(key.id, attempt), signal);
}
