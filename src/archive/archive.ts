import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { SummaryNode } from "../../core/compaction/graph.js";
import type { OwnerScope, Postings, Row, SessionInfo, SessionKey } from "../../core/ports/store.js";
import type { LogEntry } from "../../core/session/log.js";
import { emptyState, type SessionState } from "../../core/session/state.js";
import { toRanges } from "../../core/transcript/ranges.js";
import type { Runtime } from "../engine/runtime.js";
import { parseRow } from "./parse-row.js";
import { type MessageRow, type StoredMessage, storedMessage } from "./stored-message.js";

/**
 * Read access to the archive from one session. It reaches that session and the others of its owner, and nothing else:
 * whatever goes through it cannot cross owners. A session it may not see looks like one that does not exist.
 */
export class Archive {
  constructor(
    private readonly runtime: Runtime,
    /** The session that is asking. */
    readonly key: SessionKey,
  ) {}

  /** Whether sessions other than this one are within reach. */
  get hasOwner(): boolean {
    return this.key.owner !== "";
  }

  /** The sessions within reach, or the one with this id; the most recently active first. */
  async sessions(id?: string): Promise<SessionInfo[]> {
    const scope = this.scope(id);
    return scope ? byRecency(await this.runtime.store.list(scope)) : [];
  }

  async state(sessionId: string): Promise<SessionState> {
    return this.scope(sessionId)
      ? (await this.runtime.sessions.fold({ ...this.key, id: sessionId })).state
      : emptyState;
  }

  async messages(sessionId: string, first: number, last = first): Promise<StoredMessage[]> {
    const rows = await this.rows(sessionId, "message", first, last);
    return rows.map((stored) => {
      const row = parseRow<MessageRow>(sessionId, stored);
      return storedMessage(stored.id, row, this.runtime.formats.get(row.format));
    });
  }

  /** The messages with these numbers, in the order given. All must exist. */
  async messagesById(sessionId: string, ids: readonly number[]): Promise<StoredMessage[]> {
    const runs = await Promise.all(toRanges(ids).map(([first, last]) => this.messages(sessionId, first, last)));
    return allPresent(runs.flat(), ids.length, `Messages of session "${sessionId}"`);
  }

  async summaries(sessionId: string, first: number, last = first): Promise<SummaryNode[]> {
    return (await this.rows(sessionId, "summary", first, last)).map((row) => parseRow(sessionId, row));
  }

  /** The summary nodes with these ids, in the order given. All must exist. */
  async summariesById(sessionId: string, ids: readonly number[]): Promise<SummaryNode[]> {
    const nodes = await Promise.all(ids.map((id) => this.summaries(sessionId, id)));
    return allPresent(nodes.flat(), ids.length, `Summaries of session "${sessionId}"`);
  }

  /** The summary that compaction `id` put into the view. */
  async compactionText(sessionId: string, id: number): Promise<string> {
    const rows = allPresent(await this.rows(sessionId, "compaction", id, id), 1, `Summaries of session "${sessionId}"`);
    return rows.map((row) => parseRow<{ text: string }>(sessionId, row).text).join("");
  }

  async log(sessionId: string): Promise<LogEntry[]> {
    return (await this.rows(sessionId, "log", 1, Number.MAX_SAFE_INTEGER)).map((row) => parseRow(sessionId, row));
  }

  async rows(sessionId: string, kind: string, first: number, last: number): Promise<Row[]> {
    return this.scope(sessionId) ? this.runtime.store.read({ ...this.key, id: sessionId }, kind, first, last) : [];
  }

  /** For each term, its postings in one session or in all within reach. */
  async postings(terms: readonly string[], sessionId?: string): Promise<Postings[][]> {
    const scope = this.scope(sessionId);
    return scope ? this.runtime.store.postings(scope, terms) : terms.map(() => []);
  }

  private scope(id: string | undefined): OwnerScope | undefined {
    if (this.hasOwner) return { owner: this.key.owner, id };
    return id === undefined || id === this.key.id ? this.key : undefined;
  }
}

export const byRecency = (sessions: readonly SessionInfo[]): SessionInfo[] =>
  sessions.toSorted((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1));

function allPresent<Item>(items: Item[], count: number, what: string): Item[] {
  if (items.length === count) return items;
  throw new TidemarkError("STORE_DAMAGED", `${what} are missing from the store. Run "tidemark doctor" on it.`);
}
