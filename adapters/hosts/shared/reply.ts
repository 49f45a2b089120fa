import * as O from "fp-ts/Option";
import { readUsage } from "../../../core/fill/usage.js";
import type { Format } from "../../../core/ports/format.js";
import type { Resend } from "../../../core/ports/models.js";
import type { Session } from "../../../core/ports/session.js";
import { type Message, partsOf, proseOf } from "../../../core/transcript/message.js";
import { hasCode } from "../../tidemark-error.js";

/** What a model answered. */
export interface Reply {
  /** The reply as the host will send it back with its next request. */
  readonly messages: readonly unknown[];
  readonly usage: unknown;
  /** Why it ended, in the provider's words. */
  readonly finish?: unknown;
}

/** Some servers report no usage, and frameworks then pass on an object without counts. */
export async function observeIfCounted(session: Session, usage: unknown): Promise<void> {
  if (O.isSome(readUsage(usage))) await session.observe(usage);
}

/**
 * Tells the session what the request cost, and archives the reply after the history that it answers. A store that
 * fails now must not cost the host its reply: the session warns, and the next request brings the reply again.
 */
export async function keepReply(session: Session, format: Format, history: readonly unknown[], reply: Reply) {
  try {
    await observeIfCounted(session, reply.usage);
    if (decodeReply(format, reply).some(({ parts }) => parts.length > 0)) {
      await session.record([...history, ...reply.messages], { format });
    }
  } catch (error) {
    if (!hasCode(error, "STORE_FAILED")) throw error;
  }
}

/** Makes `resend` from a function that repeats the host's request with other messages. */
export const resendWith =
  <HostMessage>(
    format: Format,
    ask: (messages: HostMessage[], signal: AbortSignal) => PromiseLike<Reply>,
  ): Resend<HostMessage> =>
  async (messages, signal) => {
    const reply = await ask(messages, signal);
    const decoded = decodeReply(format, reply);
    const isCall = decoded.some((message) => partsOf(message, "call").length > 0);
    const finish = isCall ? "tool_calls" : typeof reply.finish === "string" ? reply.finish : undefined;
    return { text: decoded.map(proseOf).filter(Boolean).join("\n"), usage: reply.usage, finish };
  };

export function brokenOff(): never {
  throw new Error("the stream ended before the reply did");
}

/** Nothing, if any of it is malformed: the host is the one to complain about such a reply. */
function decodeReply(format: Format, { messages }: Reply): Message[] {
  const decoded = messages.map((message) => format.decode(format.toData ? format.toData(message) : message));
  return decoded.every((message) => "parts" in message) ? decoded : [];
}
