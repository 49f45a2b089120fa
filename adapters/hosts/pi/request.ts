import type { PrepareOptions } from "../../../core/ports/session.js";
import type { Fields } from "../../../core/transcript/json.js";
import { textOf } from "../../../core/transcript/message.js";
import { pi as format } from "../../formats/pi.js";
import { resendWith } from "../shared/reply.js";
import type { Pi, PiContext, PiModel } from "./api.js";

/** pi shortens a reply's limit to what the window has left, so a model's whole limit need not be kept free. */
const MOST_RESERVED = { tokens: 16_384, share: 0.25 };

/** The conversation as pi would send it, without its system messages. */
export const historyOf = ({ sessionManager }: PiContext): Fields[] =>
  sessionManager.buildSessionProjection().messages.filter(({ role }) => role !== "system");

/** What pi is about to send beside the messages. */
export function optionsFor(pi: Pi, context: PiContext): PrepareOptions<Fields> {
  const { model, signal } = context;
  const active = pi.getActiveTools();
  const tools = pi
    .getAllTools()
    .filter(({ name }) => active.includes(name))
    .map(({ name, description, parameters }) => ({ name, description, parameters }));
  const options = { format, system: context.getSystemPrompt(), tools, signal };
  if (!model?.contextWindow) return options;
  const { id, contextWindow, maxTokens } = model;
  const maxOutputTokens = Math.min(maxTokens, MOST_RESERVED.tokens, Math.floor(contextWindow * MOST_RESERVED.share));
  return { ...options, model: id, contextWindow, maxOutputTokens, resend: resendTo(model, context) };
}

/** Asks the model outside the agent's loop, so that nothing of it reaches the user's stream or pi's session. */
const resendTo = (model: PiModel, { sessionManager, modelRegistry, thinkingLevel }: PiContext) =>
  resendWith<Fields>(format, async (messages, signal) => {
    const system = sessionManager.buildSessionProjection().messages.filter(({ role }) => role === "system");
    const reasoning = thinkingLevel === "off" ? undefined : thinkingLevel;
    const options = { signal, reasoning, sessionId: sessionManager.getSessionId() };
    const request = { messages: [...system, ...messages.flatMap(forModel)] };
    const reply = await modelRegistry.streamSimple(model, request, options).result();
    if (hasFailed(reply)) throw new Error(String(reply.errorMessage ?? reply.stopReason));
    return { messages: [reply], usage: reply.usage, finish: reply.stopReason };
  });

export const hasFailed = ({ stopReason }: Fields): boolean => stopReason === "error" || stopReason === "aborted";

/** Models know three roles. pi sends its others as the user's. */
function forModel(message: Fields): Fields[] {
  const { role, content, timestamp } = message;
  if (role === "user" || role === "assistant" || role === "toolResult") return [message];
  const decoded = format.decode(message);
  const text = content ?? ("parts" in decoded ? textOf(decoded) : "");
  if (!text) return [];
  return [{ role: "user", content: typeof text === "string" ? [{ type: "text", text }] : text, timestamp }];
}
