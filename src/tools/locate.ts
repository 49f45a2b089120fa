import type { SummaryNode } from "../../core/compaction/graph.js";
import type { SessionInfo } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import type { Reference } from "../../core/recall/reference.js";
import type { StoredMessage } from "../archive/stored-message.js";
import type { SessionContext } from "../engine/session-context.js";
import { refusal } from "./arguments.js";

// What a tool's arguments point at, or a refusal that says what there is. Another owner's data looks like none at all.

/** For replies that would have reached further if the session had an owner. */
export const reachNote = ({ archive }: SessionContext): string | undefined =>
  archive.hasOwner
    ? undefined
    : "This session has no owner, so it sees only itself. To reach other sessions, the application must pass the same { owner } to engine.session or createEngine.";

export async function locateSession(
  context: SessionContext,
  id = context.key.id,
): Promise<Pick<SessionInfo, "id" | "messages" | "title">> {
  const [info] = await context.archive.sessions(id);
  if (info || id === context.key.id) return info ?? { id, messages: 0 };
  if (id === "current") return locateSession(context);
  throw refusal(
    `There is no session ${showValue(id)}. ${reachNote(context) ?? "session_search with no arguments lists them."}`,
  );
}

/** `sessionId` applies if the reference names no session. */
export async function locateMessage(
  context: SessionContext,
  reference: Reference,
  sessionId?: string,
): Promise<{ sessionId: string; message: StoredMessage }> {
  const session = await locateSession(context, reference.sessionId ?? sessionId);
  const [message] = await context.archive.messages(session.id, reference.id);
  if (message) return { sessionId: session.id, message };
  const range = session.messages > 0 ? `its messages are #1 to #${session.messages}` : "it is empty";
  throw refusal(`Session ${showValue(session.id)} has no message #${reference.id}: ${range}.`);
}

export async function locateNode(
  context: SessionContext,
  reference: Reference,
  sessionId?: string,
): Promise<{ sessionId: string; node: SummaryNode }> {
  const session = await locateSession(context, reference.sessionId ?? sessionId);
  const [node] = await context.archive.summaries(session.id, reference.id);
  if (node) return { sessionId: session.id, node };
  const { summaries } = await context.archive.state(session.id);
  const range = summaries > 0 ? `its nodes are 1 to ${summaries}` : "nothing in it has been summarised";
  throw refusal(
    `Session ${showValue(session.id)} has no node ${reference.id}: ${range}. For message (#N), pass store_id.`,
  );
}
