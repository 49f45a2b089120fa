import { fromStored } from "../../adapters/formats/stored-value.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import type { RecordOptions } from "../../core/ports/session.js";
import { indexMessage } from "../../core/recall/index-entry.js";
import { headerFor, identify } from "../../core/session/identify.js";
import { partsOf } from "../../core/transcript/message.js";
import { decodeMessage, type MessageRow } from "../archive/stored-message.js";
import type { SessionContext } from "../engine/session-context.js";
import { checkRecordOptions } from "./call-options.js";
import { type Draft, inDraft } from "./draft.js";
import { History } from "./history.js";
import { type Input, readInput, storable } from "./input.js";

/** How far before a new result its call is looked for. */
const CALL_LOOKBACK = 64;

export async function recordMessages(
  context: SessionContext,
  messages: readonly unknown[],
  options?: RecordOptions,
): Promise<void> {
  const { format, timestamps } = checkRecordOptions(options);
  const input = readInput(context, messages, context.runtime.formats.get(format));
  await inDraft(context, async (draft) => admit(draft, input, timestamps));
}

/** Numbers the input, and adds what is new in it to the draft. */
export function admit(draft: Draft, input: Input, timestamps: RecordOptions["timestamps"] = []): History {
  const { privacy, countTokens, settings } = draft.context.runtime;
  const { format, copies } = input;
  const { state } = draft;
  const firstSpoken = copies.findIndex((copy) => !copy.isSystem);
  const preambleLength = firstSpoken < 0 ? copies.length : firstSpoken;
  const prints = copies.map((copy) => copy.print);
  const { ids, preamble, path, arrivals } = identify(state, prints, preambleLength, settings.compaction.enabled);
  const dataAt = (index: number) => fromStored(copies[index]?.stored);

  const toolNames = new Map<string, string>();
  const headers = arrivals.map(({ index, id, parent }) => {
    const [data, place, at] = [dataAt(index), `messages[${index}]`, timestamps[index] ?? draft.now];
    const message = decodeMessage(format, data, place);
    const admitted = privacy.admit(privacy.redact(data), format);
    const [stored, kept] =
      admitted === data
        ? [copies[index]?.stored ?? null, message]
        : [storable(admitted, place), decodeMessage(format, admitted, place)];
    for (const call of partsOf(message, "call")) toolNames.set(call.id, call.name);
    const row: MessageRow = { format: format.name, at, source: draft.labels.platform, data: stored };
    draft.write(
      "message",
      id,
      row,
      indexMessage({ ...kept, id }, (callId) => toolNames.get(callId) ?? earlierTool(index, callId)),
    );
    return headerFor(message, { print: prints[index] ?? "", tokens: messageTokens(message, countTokens), parent, at });
  });

  function earlierTool(before: number, callId: string): string | undefined {
    for (let index = before - 1; index >= Math.max(0, before - CALL_LOOKBACK); index--) {
      if (!state.headers[(ids[index] ?? 0) - 1]?.calls) continue;
      const call = partsOf(decodeMessage(format, dataAt(index), ""), "call").find(({ id }) => id === callId);
      if (call) return call.name;
    }
    return undefined;
  }

  if (headers.length > 0) draft.add({ type: "messages", headers });
  if (JSON.stringify([preamble, path]) !== JSON.stringify([state.preamble, state.path])) {
    draft.add({ type: "branch", preamble, path, length: copies.length - preambleLength });
  }
  return new History(draft, input, ids);
}
