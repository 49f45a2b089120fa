import { hasCode, TidemarkError } from "../../adapters/tidemark-error.js";
import type { Session } from "../../core/ports/session.js";
import { showValue } from "../../core/problem.js";
import { toHost } from "../archive/stored-message.js";
import { openerOf } from "../notices/opener.js";
import { searchSession } from "../recall/search-session.js";
import { toolsFor } from "../tools/index.js";
import { recordMessages } from "../turn/admit.js";
import { inDraft } from "../turn/draft.js";
import { runTurn } from "../turn/run-turn.js";
import { observedUsage } from "./observed-usage.js";
import { nameOf } from "./session-cache.js";
import type { SessionContext } from "./session-context.js";

export function createSession(context: SessionContext): Session {
  const { runtime, key, archive } = context;
  let tools: Session["tools"] | undefined;

  const pinning = (pinned: boolean) => async (id: number) =>
    inDraft(context, async (draft) => {
      if (!Number.isInteger(id) || !draft.state.headers[id - 1]) {
        throw new TidemarkError("NOT_FOUND", `Session "${key.id}" has no message ${showValue(id)}.`);
      }
      if (draft.state.pins.includes(id) !== pinned) draft.add({ type: "pin", id, pinned });
    });

  /** Host adapters let a reply through although it was not stored, so the failure is also an event. */
  function unrecorded(error: unknown): never {
    if (hasCode(error, "STORE_FAILED"))
      runtime.emit(key, { type: "warning", code: "NOT_RECORDED", message: error.message });
    throw error;
  }

  return {
    id: key.id,
    prepare: (messages, options) => runTurn(context, messages, options, false),
    compact: (messages, options) => runTurn(context, messages, options, true),
    record: (messages, options) => recordMessages(context, messages, options).catch(unrecorded),
    pin: pinning(true),
    unpin: pinning(false),
    checkpoints: async () => (await import("../on-demand.js")).readCheckpoints(context),
    async *export() {
      const { exportSession } = await import("../on-demand.js");
      for (const info of await archive.sessions(key.id)) yield* exportSession(context, info);
    },
    opener: () => openerOf(context),
    search: (query, options) => searchSession(context, query, options),

    async observe(usage) {
      const counts = observedUsage(usage);
      // Usage from before a compaction is discarded anyway, and waiting for the turn from inside its `resend` would never end.
      if (!counts || runtime.resending.has(nameOf(key))) return;
      await inDraft(context, async (draft) => {
        const view = draft.state.lastView;
        if (!view) return;
        const { prompt, reply, cached } = counts;
        draft.add({ type: "usage", measurement: { prompt, reply, estimate: view.estimate }, cached });
      }).catch(unrecorded);
    },

    async read(id) {
      runtime.queues.assertOpen();
      if (typeof id !== "number")
        throw new TidemarkError("INVALID_OPTION", `read: expected a message number, got ${showValue(id)}.`);
      const [message] = Number.isSafeInteger(id) ? await archive.messages(key.id, id) : [];
      return message && toHost(message.format, message.data);
    },

    get tools() {
      tools ??= toolsFor(context);
      return tools;
    },
  };
}
