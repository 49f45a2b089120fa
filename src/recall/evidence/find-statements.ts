import { bestStatements } from "../../../core/recall/evidence/best-statements.js";
import { type Statement, statementsOf } from "../../../core/recall/evidence/statements.js";
import type { Role } from "../../../core/transcript/message.js";
import type { Archive } from "../../archive/archive.js";
import { searchText, type TextSearch } from "../search-text.js";
import { loadSource } from "./load-source.js";

/** How many messages are read for the statements that answer a question. */
const CANDIDATES = 24;
/** A system prompt instructs, and reports nothing. */
export const SPEAKING_ROLES: readonly Role[] = ["user", "assistant", "tool"];

export interface Hit {
  readonly sessionId: string;
  readonly id: number;
  readonly span?: { readonly start: number };
}

/** The statements of each message, in the order of the hits. */
export async function statementsIn(archive: Archive, hits: readonly Hit[]): Promise<Statement[][]> {
  const statements: Statement[][] = [];
  for (const { sessionId, id, span } of hits) {
    for (const message of await archive.messages(sessionId, id))
      statements.push(statementsOf(await loadSource(archive, sessionId, message), span?.start));
  }
  return statements;
}

/** Of each message that a search finds, the statement that holds its rarest words. Best first. */
export async function findStatements(archive: Archive, search: Omit<TextSearch, "limit">): Promise<Statement[]> {
  const hits = await searchText(archive, { ...search, roles: SPEAKING_ROLES, limit: CANDIDATES });
  return bestStatements(await statementsIn(archive, hits), search.query);
}
