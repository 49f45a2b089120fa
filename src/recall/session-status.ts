import type { CompactionMark } from "../../core/session/log.js";
import type { SessionState } from "../../core/session/state.js";
import { sumOf } from "../../core/sum-of.js";
import { countIds, startsWith } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import { readHead } from "./meaning/vector-rows.js";

const NODE_BATCH = 100;

/** The compaction that stands for the start of the current branch. */
export const shownCompaction = ({ compactions, lastView, path }: SessionState): CompactionMark | undefined => {
  const last = compactions[(lastView?.compaction ?? 0) - 1];
  return last && startsWith(path, last.covers) ? last : compactions.findLast(({ covers }) => startsWith(path, covers));
};

export type SessionStatus = Awaited<ReturnType<typeof sessionStatus>>;

/** A session in figures, as JSON data. It holds no content. */
export async function sessionStatus({ runtime, archive, key }: SessionContext) {
  const { settings, meaning } = runtime;
  const head = meaning && (await readHead(archive, key.id));
  const [state, sessions] = await Promise.all([archive.state(key.id), archive.sessions()]);
  const { headers, lastView: view, lastUsage: usage } = state;
  const nodesByDepth: Record<number, number> = {};
  for (let first = 1; first <= state.summaries; first += NODE_BATCH) {
    for (const { depth } of await archive.summaries(key.id, first, first + NODE_BATCH - 1)) {
      nodesByDepth[depth] = (nodesByDepth[depth] ?? 0) + 1;
    }
  }
  return {
    session_id: key.id,
    messages: headers.length,
    archived_tokens: sumOf(headers, ({ tokens }) => tokens),
    summarised_messages: countIds(shownCompaction(state)?.covers ?? []),
    compactions: state.compactions.length,
    summary_nodes: state.summaries,
    nodes_by_depth: nodesByDepth,
    context: view && { tokens: view.tokens, compaction_point: view.point, window: view.window, model: view.model },
    last_usage: usage && {
      prompt_tokens: usage.measurement.prompt,
      cached_tokens: usage.cached,
      reply_tokens: usage.measurement.reply,
    },
    vectors: meaning && {
      model: meaning.calls.model,
      embedded_messages: head && meaning.calls.isCurrent(head) ? head.message : 0,
    },
    sessions_in_reach: sessions.length,
    settings: {
      strategy: settings.strategy,
      compaction: settings.compaction.enabled,
      tail_messages: settings.compaction.tailMessages,
      leaf_tokens: settings.graph.leafTokens,
      fan_in: settings.graph.fanIn,
      max_depth: settings.graph.maxDepth,
      large_payloads: settings.largePayloads.enabled,
      redact: settings.redact,
      ignored_message_patterns: settings.ignoreMessages.length,
      writes_to_archive: runtime.persists,
    },
  };
}
