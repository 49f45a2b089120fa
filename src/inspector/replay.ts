import type { EngineOptions } from "../../adapters/config/schema/index.js";
import { decodeMessage } from "../../adapters/formats/decode-message.js";
import type { RecordedSession } from "../../adapters/formats/recorded/recording.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import { sumOf } from "../../core/sum-of.js";
import type { Message } from "../../core/transcript/message.js";
import { sessionContext } from "../engine/create-engine.js";
import { createSession } from "../engine/create-session.js";
import { Formats } from "../engine/formats.js";
import { overlay } from "../engine/overlay.js";
import { openRuntime } from "../engine/runtime.js";
import type { SessionContext } from "../engine/session-context.js";
import { type Labels, readReport } from "./read-report.js";
import type { Report } from "./report.js";

export type Conversation = Pick<RecordedSession, "format" | "messages" | "timestamps">;

export interface ReplayOptions {
  /** Default: that of the settings, or else one that the conversation outgrows a few times. */
  readonly window?: number | undefined;
  /** The most tokens for the summary in the view. */
  readonly budget?: number | undefined;
  readonly settings?: EngineOptions;
  /** Awaited after each call, with the share of the conversation that is done. A rejection ends the replay. */
  readonly onStep?: (done: number) => void | Promise<void>;
}

const WINDOWS = [2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 128_000];
const LARGEST_WINDOW = 200_000;
const OUTGROWN_TIMES = 4;

/** Passes a conversation through an engine in memory, with one call before each reply, and returns the session. */
export async function replay(conversation: Conversation, options: ReplayOptions): Promise<SessionContext> {
  const { messages } = conversation;
  const format = new Formats().get(conversation.format);
  const decoded = messages.map((data, index) => decodeMessage(format, data, `messages[${index}]`));
  const context = sessionContext(await openRuntime(engineOptions(options, decoded)), "replay");
  const session = createSession(context);

  let [view, done]: [unknown[], number] = [[], 0];
  for (const end of callPositions(decoded)) {
    const turn = await session.prepare(view.concat(messages.slice(done, end)), { format });
    // Notices wait for a provider's count. The estimate stands in for it.
    await session.observe({ prompt_tokens: turn.fill.tokens });
    [view, done] = [turn.messages, end];
    await options.onStep?.(done / messages.length);
  }
  await session.record(view.concat(messages.slice(done)), { format });
  return context;
}

/** What would have happened to a conversation. */
export async function replayReport(
  conversation: Conversation,
  labels: Labels,
  options: ReplayOptions,
): Promise<Report> {
  const report = await readReport(await replay(conversation, options), labels);
  return {
    ...report,
    isReplay: true,
    messages: report.messages.map((message, index) => ({ ...message, at: conversation.timestamps[index] })),
    calls: report.calls.map((call) => ({ ...call, isCounted: false })),
  };
}

/** Takes only the settings that shape a view or hide content: a replay writes nowhere and calls no model. */
function engineOptions({ window, budget, settings = {} }: ReplayOptions, messages: readonly Message[]): EngineOptions {
  const { maxOutputTokens, compaction, graph, largePayloads, brief, notices, redact, ignoreMessages } = settings;
  return {
    ...{ maxOutputTokens, graph, largePayloads, brief, notices, redact, ignoreMessages },
    contextWindow: window ?? settings.contextWindow ?? tellingWindow(messages) + (maxOutputTokens ?? 0),
    compaction: { ...compaction, summaryTokens: budget ?? compaction?.summaryTokens },
    store: { open: async () => overlay(undefined) },
  };
}

function tellingWindow(messages: readonly Message[]): number {
  // System prompts are never shortened, so they need room of their own.
  const share = ({ role }: Message) => (role === "system" ? 2 : 1 / OUTGROWN_TIMES);
  const wanted = sumOf(messages, (message) => messageTokens(message) * share(message));
  return WINDOWS.find((window) => window >= wanted) ?? LARGEST_WINDOW;
}

/** How many messages each call holds: all before a reply, and all of them if the last one awaits a reply. */
function callPositions(messages: readonly Message[]): number[] {
  const isReply = (index: number) => (messages[index]?.role ?? "assistant") === "assistant";
  return messages.flatMap((_, index) => (!isReply(index) && isReply(index + 1) ? index + 1 : []));
}
