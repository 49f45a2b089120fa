import type { ArchivedSession } from "../../adapters/formats/recorded/recording.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import { indexMessage } from "../../core/recall/index-entry.js";
import { headerFor } from "../../core/session/identify.js";
import { partsOf } from "../../core/transcript/message.js";
import { countIds } from "../../core/transcript/ranges.js";
import { decodeMessage, type MessageRow } from "../archive/stored-message.js";
import type { Draft } from "../turn/draft.js";
import { printOf, storable } from "../turn/input.js";

/** Adds to the draft what it lacks of an exported session. Messages keep their numbers, and so their branches. */
export function restoreSession(draft: Draft, { rows, preamble, path, pins }: ArchivedSession): void {
  const { context, state } = draft;
  const { formats, privacy, countTokens } = context.runtime;
  const toolNames = new Map<string, string>();

  const headers = rows.flatMap(({ format: formatName, at, source, parent, print: givenPrint, data }, index) => {
    const [id, format] = [index + 1, formats.get(formatName)];
    const place = `message #${id}`;
    const message = decodeMessage(format, data, place);
    const print = givenPrint ?? printOf(context, data, format);
    for (const call of partsOf(message, "call")) toolNames.set(call.id, call.name);

    const known = state.headers[index];
    if (known?.print === print) return [];
    if (known) {
      throw new TidemarkError(
        "CONFLICT",
        `Session "${context.key.id}" already has another ${place}. Import the export under another id or owner.`,
      );
    }
    const admitted = privacy.admit(privacy.redact(data), format);
    const row: MessageRow = { format: format.name, at, source, data: storable(admitted, place) };
    const kept = { ...decodeMessage(format, admitted, place), id };
    draft.write(
      "message",
      id,
      row,
      indexMessage(kept, (callId) => toolNames.get(callId)),
    );
    return headerFor(message, { print, tokens: messageTokens(message, countTokens), parent, at });
  });

  if (headers.length === 0) return;
  draft.add({ type: "messages", headers }, { type: "branch", preamble, path, length: countIds(path) });
  draft.addAll(pins.filter((id) => !state.pins.includes(id)).map((id) => ({ type: "pin", id, pinned: true })));
}
