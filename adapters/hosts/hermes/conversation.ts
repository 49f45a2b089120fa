import { noticeInstruction } from "../../../core/fill/notice-text.js";
import type { ModelReply } from "../../../core/ports/models.js";
import type { CompactOptions, Session, Turn } from "../../../core/ports/session.js";
import type { Fields } from "../../../core/transcript/json.js";
import { observeIfCounted } from "../shared/reply.js";
import { hermesChat as format, onTheWire } from "./format.js";

/** One call from Hermes. */
export interface Call {
  readonly session: Session;
  readonly limits: Pick<CompactOptions, "model" | "contextWindow" | "maxOutputTokens">;
  /** The fill at which compaction is due. */
  readonly point: number;
  /** Has Hermes send its last request again, with these messages after it. */
  readonly extend: (added: Fields[]) => Promise<ModelReply>;
}

/** After a compaction that came to nothing, the next is only tried once the request has grown by this share. */
const LEAST_GROWTH = 0.03;

/**
 * Keeps Hermes' history in step with a session's view. Hermes takes a new history only in `compact`, and asks whether
 * that is due without showing its messages. Losing this state costs at most one late compaction.
 */
export class Conversation {
  /** Whether the engine has a shorter view than the history that Hermes is sending. */
  private isBehind = false;
  /** The count of Hermes' that was just found to be due. Without one, a call of `compact` is an order. */
  private dueAt: number | undefined;
  private quietBelow = 0;
  /** Hermes' last request, if it can be sent again. */
  private sent: { readonly length: number; readonly last: string } | undefined;

  /** At the start of a turn: what to add to the user's message, if a notice is due. */
  async notice(call: Call, messages: Fields[], translates: boolean): Promise<string | undefined> {
    const { notice } = await this.prepare(call, messages);
    if (!notice) return undefined;
    // Hermes' own session_search knows neither tidemark's message numbers nor its owners.
    const canLoad = call.session.tools.some(({ name }) => name === "lcm_load_session");
    const opener = canLoad ? notice.opener.replace(/(?<=^.*\n.*)session_search/, "lcm_load_session") : notice.opener;
    return noticeInstruction(notice.text, opener, translates);
  }

  /** Before each request. */
  async request(call: Call, messages: Fields[], canResend: boolean): Promise<void> {
    this.dueAt = undefined;
    this.sent = canResend ? { length: messages.length, last: printOf(messages.at(-1)) } : undefined;
    await this.prepare(call, messages);
  }

  async usage({ session }: Call, usage: unknown): Promise<void> {
    if (!this.isBehind) await observeIfCounted(session, usage);
  }

  isDue({ point }: Call, tokens: number): boolean {
    const isDue = this.isBehind || tokens >= Math.max(point, this.quietBelow);
    this.dueAt = isDue ? tokens : undefined;
    return isDue;
  }

  /** The new history, with positions in place of the messages that stay as they are; null if there is none. */
  async compact(call: Call, messages: Fields[], focus: string | undefined, isForced: boolean) {
    const dueAt = isForced ? undefined : this.dueAt;
    const options = { ...this.optionsFor(call), focus };
    this.dueAt = undefined;
    const turn = await call.session[dueAt === undefined ? "compact" : "prepare"](messages, options);
    this.isBehind = false;
    if (!isShorter(turn, messages)) {
      // Hermes counts roughly, so it may be ahead of the engine by any amount.
      const growth = Math.max(call.point - turn.fill.tokens, call.point * LEAST_GROWTH);
      if (dueAt !== undefined) this.quietBelow = dueAt + growth;
      return null;
    }
    this.quietBelow = 0;
    this.sent = undefined;
    const positions = new Map(messages.map((message, index) => [message, index]));
    return turn.messages.map((message) => positions.get(message) ?? message);
  }

  private async prepare(call: Call, messages: Fields[]): Promise<Turn<Fields>> {
    const turn = await call.session.prepare(messages, this.optionsFor(call));
    this.isBehind = isShorter(turn, messages);
    return turn;
  }

  /** The system prompt and tools are left out: Hermes shows them to few of these calls, and usage reveals their size. */
  private optionsFor({ limits, extend }: Call): CompactOptions<Fields> {
    const { sent } = this;
    if (!sent) return { ...limits, format };
    const resend = async (messages: Fields[]) => {
      if (printOf(messages[sent.length - 1]) !== sent.last)
        throw new Error("the history changed since the last request");
      return extend(messages.slice(sent.length).map(onTheWire));
    };
    return { ...limits, format, resend };
  }
}

const printOf = (message: unknown): string => JSON.stringify(format.identity(message));

/** Whether the view summarises or clips something that the history holds. The engine passes the rest through. */
const isShorter = ({ messages: view }: Turn<Fields>, history: readonly Fields[]): boolean =>
  view.length !== history.length ||
  view.some((message, at) => message !== history[at] && isClipped(message, history[at]));

const isClipped = (shown: Fields, given: Fields | undefined): boolean =>
  JSON.stringify([shown.content, shown.tool_calls]) !== JSON.stringify([given?.content, given?.tool_calls]);
