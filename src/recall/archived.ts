import type { SummaryNode } from "../../core/compaction/graph.js";
import { searchableText } from "../../core/recall/searchable-text.js";
import { type Role, textOf } from "../../core/transcript/message.js";
import type { Archive } from "../archive/archive.js";
import type { StoredMessage } from "../archive/stored-message.js";

/** A message or a summary, as searches see it. */
export interface Archived {
  readonly sessionId: string;
  /** As in the index: a message's number, or the negative of a summary node's id. */
  readonly id: number;
  readonly role: Role | "summary";
  /** When it, or the last message that it summarises, was written. */
  readonly at: number;
  readonly sources: readonly string[];
  /** What snippets, pages and offsets refer to. */
  readonly text: string;
  /** The same positions, with escapes resolved. */
  readonly searchable: string;
}

export const fromMessage = (sessionId: string, message: StoredMessage): Archived => ({
  sessionId,
  id: message.id,
  role: message.role,
  at: message.at,
  sources: message.source === undefined ? [] : [message.source],
  text: textOf(message),
  searchable: searchableText(message),
});

export const fromSummary = (sessionId: string, { id, latestAt, sources, text }: SummaryNode): Archived => ({
  sessionId,
  id: -id,
  role: "summary",
  at: latestAt,
  sources,
  text,
  searchable: text,
});

/** What an index id stands for, or undefined if it is gone or out of reach. */
export async function loadArchived(archive: Archive, sessionId: string, id: number): Promise<Archived | undefined> {
  if (id > 0) return (await archive.messages(sessionId, id)).map((message) => fromMessage(sessionId, message))[0];
  return (await archive.summaries(sessionId, -id)).map((node) => fromSummary(sessionId, node))[0];
}
