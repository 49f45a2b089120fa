import type { SummaryNode } from "../../core/compaction/graph.js";
import type { IndexEntry, Row, SessionInfo } from "../../core/ports/store.js";
import { indexMessage, indexSummary } from "../../core/recall/index-entry.js";
import { recallRemover } from "../../core/recall/searchable-text.js";
import type { LogEntry, SessionEvent } from "../../core/session/log.js";
import { advance, emptyState, type SessionState } from "../../core/session/state.js";
import { hashText } from "../../core/transcript/fingerprint.js";
import { textOf } from "../../core/transcript/message.js";
import type { Archive } from "../archive/archive.js";
import { type StoredMessage, storedMessage } from "../archive/stored-message.js";
import { PLACEHOLDER } from "../engine/privacy.js";
import type { Runtime } from "../engine/runtime.js";
import { identityOf } from "../turn/input.js";

const BATCH = 500;

export interface Examination {
  readonly runtime: Runtime;
  readonly archive: Archive;
  readonly info: SessionInfo;
  /** Receives each kind of damage, with the ids of the rows that have it. */
  report(code: string, what: string, ids: readonly number[]): void;
  /** Receives what the index should hold for each row that can be read. */
  expect(entry: IndexEntry): void;
}

/** Reads every row of a session from the store, past all caches, and holds it against the log. */
export async function examineSession(exam: Examination): Promise<void> {
  const { runtime, info, report, expect } = exam;
  const entries: (readonly SessionEvent[])[] = [];
  const isLogWhole = await eachRow(exam, "log", info.revision, ({ body }) => {
    const { events }: LogEntry = JSON.parse(body);
    // Throws on events of the wrong shape.
    advance(emptyState, events);
    entries.push(events);
  });
  const state = isLogWhole ? advance(emptyState, entries.flat()) : undefined;
  if (state && state.headers.length !== info.messages) {
    report("COUNT_MISMATCH", "The log and the list of sessions disagree on the last message", [
      state.headers.length,
      info.messages,
    ]);
  }

  const withoutRecall = recallRemover();
  const altered: number[] = [];
  await eachRow(exam, "message", info.messages, ({ id, body }) => {
    const row = JSON.parse(body);
    const message = storedMessage(id, row, runtime.formats.get(row.format));
    expect(indexMessage(withoutRecall(message)));
    const print = state?.headers[id - 1]?.print;
    // Stored data is redacted already, so today's settings must not be applied to it.
    if (print && print !== hashText(identityOf(message.data, message.format)) && !mayBePlaceholder(message))
      altered.push(id);
  });
  report("FINGERPRINT_MISMATCH", "Messages differ from what was archived", altered);

  const nodes = new Map<number, Lineage>();
  await eachRow(exam, "summary", state?.summaries, ({ id, body }) => {
    const node: SummaryNode = JSON.parse(body);
    nodes.set(id, {
      children: [...node.children],
      last: node.messages.reduce((most, [, last]) => Math.max(most, last), 0),
    });
    expect(indexSummary(node));
  });
  if (!state) return;
  await eachRow(exam, "compaction", state.compactions.length, ({ body }) => JSON.parse(body).text.length);
  examineGraph(exam, nodes, state);
}

interface Lineage {
  readonly children: readonly number[];
  /** The highest message number below it. */
  readonly last: number;
}

function examineGraph({ report }: Examination, nodes: ReadonlyMap<number, Lineage>, state: SessionState): void {
  const broken = [...nodes].filter(
    ([id, { children, last }]) =>
      last > state.headers.length || children.some((child) => child >= id || !nodes.has(child)),
  );
  report(
    "BROKEN_NODE",
    "Summary nodes point at sources that do not exist",
    broken.map(([id]) => id),
  );
  const used = new Set([
    ...state.compactions.flatMap(({ frontier }) => frontier),
    ...[...nodes.values()].flatMap(({ children }) => children),
  ]);
  report(
    "ORPHAN_NODE",
    "Summary nodes belong to no compaction",
    [...nodes.keys()].filter((id) => !used.has(id)),
  );
}

/**
 * Passes each row of a kind to `read`, and reports those up to `count` that are missing and those on which it throws.
 * Resolves to whether there were none.
 */
async function eachRow(
  { archive, info, report }: Examination,
  kind: string,
  count: number | undefined,
  read: (row: Row) => unknown,
): Promise<boolean> {
  const [seen, unreadable] = [new Set<number>(), [] as number[]];
  for (let first = 1; count === undefined ? first <= seen.size + BATCH : first <= count; first += BATCH) {
    for (const row of await archive.rows(info.id, kind, first, Math.min(first + BATCH - 1, count ?? Infinity))) {
      seen.add(row.id);
      try {
        read(row);
      } catch {
        unreadable.push(row.id);
      }
    }
  }
  const missing = Array.from({ length: count ?? 0 }, (_, index) => index + 1).filter((id) => !seen.has(id));
  report(kind === "log" ? "LOG_GAP" : "MISSING_ROW", `Rows of the kind "${kind}" are missing`, missing);
  report("UNREADABLE_ROW", `Rows of the kind "${kind}" cannot be read`, unreadable);
  return missing.length + unreadable.length === 0;
}

/** An ignored message keeps the fingerprint of the text that was left out. */
const mayBePlaceholder = (message: StoredMessage): boolean =>
  textOf(message)
    .split("\n")
    .every((line) => line === PLACEHOLDER || line.endsWith("({})"));
