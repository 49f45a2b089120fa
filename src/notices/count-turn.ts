import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { fromStored } from "../../adapters/formats/stored-value.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import { readGauge, wholeFill } from "../../core/fill/gauge.js";
import { stepNotices } from "../../core/fill/notice-level.js";
import { INSTRUCTION_START, type NoticeFacts, noticeInstruction, noticeText } from "../../core/fill/notice-text.js";
import { formatOpener } from "../../core/fill/opener.js";
import { type Counted, endOf, gaugeFor, passes, type Tally, withRequest } from "../../core/fill/tally.js";
import type { Format } from "../../core/ports/format.js";
import type { Notice, PrepareOptions, Turn, Warning } from "../../core/ports/session.js";
import { sumOf } from "../../core/sum-of.js";
import type { Json } from "../../core/transcript/json.js";
import { proseOf } from "../../core/transcript/message.js";
import { isRequest } from "../../core/transcript/request.js";
import { toHost } from "../archive/stored-message.js";
import type { SessionContext } from "../engine/session-context.js";
import { announce } from "../turn/announce.js";
import { checkTurnOptions } from "../turn/call-options.js";
import { type Input, readInput } from "../turn/input.js";
import { type Envelope, envelopeOf } from "../turn/turn-context.js";
import { isHeard, NO_ROOM } from "./delivery.js";
import { chosenLanguage, digestFor } from "./opener.js";
import { changeTally } from "./tally-store.js";

/** One message of the host's input. It lasts as long as the engine's copy of that message, and only in memory. */
interface Entry extends Counted {
  readonly stored: Json;
  readonly isRequest: boolean;
  /** The host has passed back the view that held an instruction. */
  readonly isInstructed: boolean;
  instruction?: { readonly facts: string; readonly text: string };
}

interface Counting {
  readonly context: SessionContext;
  readonly format: Format;
  readonly envelope: Envelope;
  readonly model: string | undefined;
  /** The estimated size of the system prompt and tools. */
  readonly fixed: number;
  readonly conversation: readonly Entry[];
}

const entries = new WeakMap<object, Entry>();

/** One `prepare` with no archive. The view is the input, plus the instructions of `delivery: "model"`. */
export async function countTurn<HostMessage>(
  context: SessionContext,
  messages: readonly HostMessage[],
  given: PrepareOptions<HostMessage> | undefined,
): Promise<Turn<HostMessage>> {
  const { runtime } = context;
  const options = checkTurnOptions(given);
  const envelope = envelopeOf(runtime, options);
  const format = runtime.formats.get(options.format);
  const input = readInput(context, messages, format);
  const all = entriesOf(context, input);
  const spoken = input.copies.findIndex(({ isSystem }) => !isSystem);
  const start = spoken < 0 ? all.length : spoken;
  const fixed = envelope.tokens + endOf(all.slice(0, start)).tokens;
  const counting = { context, format, envelope, model: options.model, fixed, conversation: all.slice(start) };

  const { tally, ...outcome } = await changeTally(context, (last) => advance(counting, last), options.signal);
  const view = [...input.given];
  for (const { index, entry, text } of instructionsOf(counting, tally)) {
    const data = format.rewrite(fromStored(entry.stored), { append: text });
    view[start + index] = toHost(format, data);
  }
  const turn = { ...outcome, messages: view as HostMessage[], compaction: undefined };
  announce(context, turn);
  return turn;
}

const entriesOf = ({ runtime }: SessionContext, { copies, format }: Input): Entry[] =>
  copies.map((copy, index) => {
    const known = entries.get(copy);
    if (known) return known;
    const message = decodeMessage(format, fromStored(copy.stored), `messages[${index}]`);
    const entry = {
      stored: copy.stored,
      tokens: messageTokens(message, runtime.countTokens),
      isReply: message.role === "assistant",
      isRequest: isRequest(message),
      isInstructed: proseOf(message).includes(INSTRUCTION_START),
    };
    entries.set(copy, entry);
    return entry;
  });

function advance(counting: Counting, last: Tally) {
  const { context, conversation, envelope, model } = counting;
  const { settings } = context.runtime;
  const { notices, compaction } = settings;
  // The host compacts. Only under Hermes' rule is it known where.
  const basis = compaction.enabled && compaction.rule === "hermes" ? notices.basis : "window";
  const whole = basis === "window" ? envelope.window : envelope.point;

  const reading = measure(counting, last);
  const tokens = wholeFill(reading, last.calibration);
  const isShown = last.request?.end.messages === conversation.length && passes(conversation, last.request.end);
  const isFreshRequest = conversation.at(-1)?.isRequest && !isShown;
  const mustWait = !isHeard(settings, context.labels.platform) || (notices.delivery === "model" && !isFreshRequest);
  const step = {
    tokens,
    ratio: tokens / whole,
    measured: reading.measured,
    compactedFrom: last.request?.fill,
    mustWait,
  };
  const { fired, due: level } = stepNotices(last.fired, step, notices.thresholds);

  let tally: Tally = { ...last, fired, instructions: last.instructions.filter(({ end }) => passes(conversation, end)) };
  let notice: Notice | undefined;
  const warnings: Warning[] = [];
  if (level) {
    const language = chosenLanguage(settings, decoded(counting, conversation.length));
    const facts: NoticeFacts = { level, ratio: step.ratio, basis, language };
    notice = {
      level,
      text: noticeText(facts),
      opener: opener(counting, conversation.length, facts, context.labels.title),
    };
    if (notices.delivery === "model") {
      const instructed = { ...tally, instructions: [...tally.instructions, { ...facts, end: endOf(conversation) }] };
      if (measure(counting, instructed).atMost <= envelope.room) tally = instructed;
      else warnings.push(NO_ROOM);
    }
  }
  const { estimate, tokens: fill, measured } = measure(counting, tally);
  return {
    tally: withRequest(tally, conversation, { estimate, fill, model }),
    fill: { tokens: fill, ratio: fill / whole, measured },
    notice,
    warnings,
  };
}

function measure(counting: Counting, tally: Tally) {
  const { context, fixed, conversation } = counting;
  const added = sumOf(instructionsOf(counting, tally), ({ text }) => context.runtime.countTokens(text));
  const estimate = fixed + endOf(conversation).tokens + added;
  return { ...readGauge(gaugeFor(tally, conversation, estimate), estimate), estimate };
}

/** The instructions that the input lacks, each written again from the messages up to its own. */
const instructionsOf = (counting: Counting, { instructions }: Tally) =>
  instructions.flatMap(({ end, ...notice }) => {
    const index = end.messages - 1;
    const entry = counting.conversation[index];
    if (!entry?.isRequest || entry.isInstructed || !passes(counting.conversation, end)) return [];
    const facts = JSON.stringify([end, notice]);
    if (entry.instruction?.facts !== facts) {
      // No title: it is not stored, and a later one would change bytes that have been sent.
      const untitled = opener(counting, end.messages, notice, undefined);
      const translates = counting.context.runtime.settings.notices.language === "auto";
      entry.instruction = { facts, text: noticeInstruction(noticeText(notice), untitled, translates) };
    }
    return [{ index, entry, text: entry.instruction.text }];
  });

function opener(counting: Counting, length: number, { language }: NoticeFacts, title: string | undefined): string {
  const { runtime, key } = counting.context;
  const digest = digestFor(runtime.settings, decoded(counting, length));
  return formatOpener([digest], { sessionId: key.id, title, language, isArchived: false });
}

const decoded = ({ conversation, format }: Counting, length: number) =>
  conversation
    .slice(0, length)
    .map(({ stored }, index) => ({ ...decodeMessage(format, fromStored(stored), "message"), id: index + 1 }));
