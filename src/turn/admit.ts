import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { fromStored } from "../../adapters/formats/stored-value.js";
import type { RecordOptions } from "../../core/ports/session.js";
import { identify } from "../../core/session/identify.js";
import { sharedLength, sliceRanges } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";
import { archiveMessage } from "./archive-message.js";
import { checkRecordOptions } from "./call-options.js";
import { type Draft, inDraft } from "./draft.js";
import { History } from "./history.js";
import { type Input, readInput } from "./input.js";
import { toolLookup } from "./tool-lookup.js";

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
  const { settings } = draft.context.runtime;
  const { format, copies } = input;
  const { state } = draft;
  const firstSpoken = copies.findIndex((copy) => !copy.isSystem);
  const preambleLength = firstSpoken < 0 ? copies.length : firstSpoken;
  const prints = copies.map((copy) => copy.print);
  const { ids, preamble, path, arrivals } = identify(state, prints, preambleLength, settings.compaction.enabled);
  const dataAt = (index: number) => fromStored(copies[index]?.stored);

  const toolsAt = toolLookup((index) => decodeMessage(format, dataAt(index), `messages[${index}]`));
  const headers = arrivals.map(({ index, id, parent }) => {
    const { print = "", stored } = copies[index] ?? {};
    const [at, source] = [timestamps[index] ?? draft.now, draft.labels.platform];
    return archiveMessage(
      draft,
      { id, format, data: dataAt(index), stored, source, print, parent, at },
      toolsAt(index),
    );
  });

  if (headers.length > 0) draft.add({ type: "messages", headers });
  if (JSON.stringify([preamble, path]) !== JSON.stringify([state.preamble, state.path])) {
    // Only what changed: a path has a run for every edit, so whole paths would make the log quadratic.
    const kept = sharedLength(state.path, path);
    draft.add({
      type: "branch",
      preamble,
      kept,
      path: sliceRanges(path, kept),
      length: copies.length - preambleLength,
    });
  }
  return new History(draft, input, ids);
}
