import { formOf, headerOf, shownTokens } from "../../core/session/state.js";
import { countIds, showSpan, toIds } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import { isoTime } from "./iso-time.js";
import { shownCompaction } from "./session-status.js";

/** How a session's view is put together, as JSON data. It holds no content; each list has its last `limit` items. */
export async function inspectSession({ archive, key }: SessionContext, limit = 20) {
  const [state, [info]] = await Promise.all([archive.state(key.id), archive.sessions(key.id)]);
  const compaction = shownCompaction(state);
  const tail = toIds(state.path, countIds(compaction?.covers ?? []));
  const frontier = await archive.summariesById(key.id, compaction?.frontier.slice(-limit) ?? []);
  return {
    session_id: key.id,
    title: info?.title,
    platform: info?.platform,
    parent: info?.parent,
    revision: info?.revision ?? 0,
    messages: state.headers.length,
    off_branch_messages: state.headers.length - state.preamble.length - countIds(state.path),
    frontier: frontier.map(({ id, depth, method, messages, sourceTokens }) => ({
      node_id: id,
      depth,
      method,
      messages: showSpan(messages),
      source_tokens: sourceTokens,
    })),
    tail_messages: tail.length,
    tail: tail.slice(-limit).map((id) => {
      const { role, at, tokens } = headerOf(state, id);
      const changes = formOf(state, id) && {
        shown_tokens: shownTokens(state, id),
        changes: Object.keys(formOf(state, id)?.amendment ?? {}),
      };
      return { store_id: `#${id}`, role, time: isoTime(at), tokens, ...changes };
    }),
    pinned: state.pins.slice(-limit).map((id) => `#${id}`),
    compactions: state.compactions.slice(-limit).map(({ id, method, covers, summaryTokens }) => ({
      id,
      method,
      messages: showSpan(covers),
      summary_tokens: summaryTokens,
    })),
    last_skipped: state.skipped,
  };
}
