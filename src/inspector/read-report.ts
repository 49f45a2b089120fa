import { headerOf } from "../../core/session/state.js";
import { toIds } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import type { Report } from "./report.js";
import { timelineOf } from "./timeline-of.js";

export type Labels = Pick<Report, "title" | "source">;

/** What really happened in a session. The log decides what is read, so an agent may go on writing meanwhile. */
export async function readReport({ archive, key }: SessionContext, labels: Labels): Promise<Report> {
  const log = await archive.log(key.id);
  const { state, calls, compactions } = timelineOf(log.flatMap((entry) => entry.events));
  const messages = await archive.messagesById(key.id, toIds([[1, state.headers.length]]));
  const nodes = await archive.summariesById(key.id, toIds([[1, state.summaries]]));
  const [onBranch, pins] = [new Set([...state.preamble, ...toIds(state.path)]), new Set(state.pins)];
  return {
    ...labels,
    isReplay: false,
    messages: messages.map(({ id, role, parts, at }) => ({
      id,
      role,
      parts,
      at,
      tokens: headerOf(state, id).tokens,
      isPinned: pins.has(id),
      isOffBranch: !onBranch.has(id),
    })),
    calls,
    compactions: await Promise.all(
      compactions.map(async (each) => ({ ...each, text: await archive.compactionText(key.id, each.id) })),
    ),
    nodes: nodes.map(({ id, children, messages, sourceTokens, method, text }) => ({
      id,
      children,
      messages,
      sourceTokens,
      method,
      text,
    })),
  };
}
