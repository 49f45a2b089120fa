import type { PrepareOptions, Session, Turn } from "../../../core/ports/session.js";
import { hasCode } from "../../tidemark-error.js";
import { type Overflow, readOverflow } from "./read-overflow.js";

/** Sends a view to the model. */
export type Send<HostMessage, Result> = (messages: HostMessage[], turn: Turn<HostMessage>) => PromiseLike<Result>;

/** The windows that providers have named in their errors, by model. */
export type Windows = Map<string | undefined, number>;

/** Of a request that was refused without a number, the share that is tried next. */
const UNNAMED_SHARE = 0.75;
/** The ways in which the engine says that a window is too small for any view. */
const NO_ROOM = ["PROMPT_TOO_LARGE", "CONTEXT_OVERFLOW", "INVALID_OPTION"];

const windowsBySession = new WeakMap<Session, Windows>();

function windowsOf(session: Session): Windows {
  const windows = windowsBySession.get(session) ?? new Map();
  windowsBySession.set(session, windows);
  return windows;
}

/**
 * Prepares `messages` and sends the view. If `send` throws because the request is too long for the provider,
 * compacts and sends once more. A window that the error names is used from then on, through this session handle.
 */
export const prepareAndSend = <HostMessage, Result>(
  session: Session,
  messages: readonly HostMessage[],
  send: Send<HostMessage, Result>,
  options: PrepareOptions<HostMessage> = {},
): Promise<Result> => sendFitted(session, messages, send, options);

export interface Recovery<Result> {
  /** For hosts that return a refusal instead of throwing it: the error within a result. */
  readonly errorIn?: (result: Result) => unknown;
  /** Lets go of a refused result that the caller will never see. */
  readonly discard?: (result: Result) => void;
  /** For hosts that make a new session handle for each call. */
  readonly windows?: Windows;
}

/** `prepareAndSend`, for host adapters. */
export async function sendFitted<HostMessage, Result>(
  session: Session,
  messages: readonly HostMessage[],
  send: Send<HostMessage, Result>,
  options: PrepareOptions<HostMessage>,
  { errorIn, discard, windows = windowsOf(session) }: Recovery<Result> = {},
): Promise<Result> {
  const named = windows.get(options.model);
  const contextWindow = named ? Math.min(named, options.contextWindow ?? named) : options.contextWindow;
  const turn = await session.prepare(messages, { ...options, contextWindow }).catch((error) => {
    // Callers tell an abort by the signal's own reason, which is what `send` would throw.
    options.signal?.throwIfAborted();
    throw error;
  });

  /** A smaller view, if `error` is an overflow and there is one. */
  async function shrink(error: unknown): Promise<Turn<HostMessage> | undefined> {
    const overflow = readOverflow(error);
    if (!overflow) return undefined;
    try {
      const smaller = await session.compact(messages, { ...options, ...limitsAfter(overflow, turn, options) });
      if (overflow.limit) windows.set(options.model, overflow.limit);
      return smaller.fill.tokens < turn.fill.tokens || smaller.compaction ? smaller : undefined;
    } catch (failure) {
      // The provider's own error says more than one about a window that the user never set.
      if (hasCode(failure, ...NO_ROOM)) return undefined;
      throw failure;
    }
  }

  let result: Result;
  try {
    result = await send(turn.messages, turn);
  } catch (error) {
    const smaller = await shrink(error);
    if (!smaller) throw error;
    return send(smaller.messages, smaller);
  }
  const smaller = await shrink(await errorIn?.(result));
  if (!smaller) return result;
  discard?.(result);
  return send(smaller.messages, smaller);
}

/** A window, in the engine's own count, that the refused request was too long for and that the next one must fit. */
function limitsAfter(
  { limit, prompt }: Overflow,
  { fill }: Turn<unknown>,
  options: { maxOutputTokens?: number | undefined },
) {
  const { maxOutputTokens = 0 } = options;
  const undercount = prompt ? Math.min(1, fill.tokens / prompt) : 1;
  const named = limit ? (limit - maxOutputTokens) * undercount : Infinity;
  // A limit that the request seems to be within says nothing about how much has to go.
  const room = named < fill.tokens ? named : fill.tokens * UNNAMED_SHARE;
  return { contextWindow: Math.floor(room) + maxOutputTokens, maxOutputTokens };
}
