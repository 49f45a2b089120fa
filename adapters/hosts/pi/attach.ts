import type { Engine, Turn } from "../../../core/ports/session.js";
import type { Fields } from "../../../core/transcript/json.js";
import { pi as format } from "../../formats/pi.js";
import { messageOf } from "../../tidemark-error.js";
import { sendFitted, type Windows } from "../shared/prepare-and-send.js";
import { readOverflow } from "../shared/read-overflow.js";
import { observeIfCounted } from "../shared/reply.js";
import type { Pi, PiContext } from "./api.js";
import { hasFailed, historyOf, optionsFor } from "./request.js";

/** Has `engine` decide what each of pi's requests holds. pi's own session keeps every message. */
export function attach(pi: Pi, engine: Engine): void {
  const windows: Windows = new Map();
  /** The provider's complaint that the last request was too long, until that request has been retried. */
  let refusal: { readonly error: unknown; readonly entryId: string } | undefined;
  let isRetry = false;
  /** Whether the newest reply's usage may be that of a longer view. */
  let isUsageStale = true;

  const sessionOf = ({ sessionManager }: PiContext) =>
    engine.session(sessionManager.getSessionId(), { platform: "pi", title: sessionManager.getSessionName() });

  pi.on("context", async ({ messages }, context) => {
    const error = refusal?.error;
    refusal = undefined;
    // pi does the sending, so the refusal that is reported here is that of its last attempt.
    const recovery = { windows, errorIn: () => error };
    const options = optionsFor(pi, context);
    const turn = await sendFitted(sessionOf(context), messages, async (_, turn) => turn, options, recovery);
    tell(context, turn);
    isUsageStale ||= turn.compaction !== undefined;
    return { messages: isUsageStale ? withFreshSummary(turn.messages) : turn.messages };
  });

  pi.on("turn_end", async ({ message, messageEntryId }, context) => {
    if (hasFailed(message)) {
      const error = message.errorMessage;
      if (!isRetry && readOverflow(error)) refusal = { error, entryId: messageEntryId };
      return;
    }
    isRetry = isUsageStale = false;
    await observeIfCounted(sessionOf(context), message.usage);
  });

  pi.on("agent_before_settle", ({ entries }, context) => {
    if (!refusal) return undefined;
    isRetry = true;
    // pi only goes on once the failed reply is hidden, which its own recovery does too if that is switched on.
    const isShown = historyOf(context).at(-1)?.role === "assistant";
    const hiding = isShown ? [{ type: "context_edit", targetId: refusal.entryId, replacement: null }] : [];
    return { continue: true, entries: [...entries, ...hiding] };
  });

  pi.on("agent_settled", async (_, context) => {
    isRetry = false;
    await sessionOf(context).record(historyOf(context), { format });
  });

  pi.on("session_before_compact", async ({ reason, customInstructions, signal }, context) => {
    if (reason !== "manual") return { cancel: true };
    try {
      const options = { ...optionsFor(pi, context), focus: customInstructions, signal };
      tell(context, await sessionOf(context).compact(historyOf(context), options));
      isUsageStale = true;
    } catch (error) {
      // After a handler that throws, pi would compact by itself.
      context.ui.notify(`tidemark: ${messageOf(error)}`, "warning");
    }
    return { cancel: true };
  });

  // Every session has the same tools; which one is asking is only known when they are called.
  for (const [index, { name, description, inputSchema }] of engine.session("pi").tools.entries()) {
    pi.registerTool({
      name,
      label: name,
      description,
      parameters: inputSchema,
      async execute(_id, args, _signal, _onUpdate, context) {
        const text = await sessionOf(context).tools[index]?.execute(args);
        return { content: [{ type: "text", text }], details: {} };
      },
    });
  }
}

/** pi limits a reply by the last reply's usage, unless a message before that is newer. The engine's have no time. */
const withFreshSummary = (messages: Fields[]): Fields[] =>
  messages.map((message) => (message.timestamp === 0 ? { ...message, timestamp: Date.now() } : message));

function tell({ ui }: PiContext, { compaction, notice, warnings }: Turn<Fields>): void {
  if (compaction) {
    const { tokensBefore, tokensAfter, method } = compaction;
    ui.notify(`tidemark compacted the context from ${tokensBefore} to ${tokensAfter} tokens (${method}).`, "info");
  }
  if (notice) ui.notify(`${notice.text}\n\n${notice.opener}`, notice.level === 2 ? "warning" : "info");
  for (const { message } of warnings) ui.notify(`tidemark: ${message}`, "warning");
}
