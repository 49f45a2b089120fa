import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { messageTokens } from "../../core/fill/estimate-tokens.js";
import type { Format } from "../../core/ports/format.js";
import { indexMessage } from "../../core/recall/index-entry.js";
import { type ToolOfCall, withoutRecall } from "../../core/recall/searchable-text.js";
import { headerFor } from "../../core/session/identify.js";
import type { Header } from "../../core/session/log.js";
import type { Json } from "../../core/transcript/json.js";
import type { MessageRow } from "../archive/stored-message.js";
import type { Draft } from "./draft.js";
import { storable } from "./input.js";

export interface Arrival extends Pick<Header, "print" | "parent" | "at"> {
  readonly id: number;
  readonly format: Format;
  readonly data: unknown;
  /** `data` as `toStored` spells it, where that is at hand. */
  readonly stored?: Json | undefined;
  readonly source: string | undefined;
}

/** Writes a new message to the draft, less what must stay out of the archive, and returns its header for the log. */
export function archiveMessage(draft: Draft, arrival: Arrival, toolOf: ToolOfCall): Header {
  const { id, format, data, source, print, parent, at } = arrival;
  const { privacy, countTokens } = draft.context.runtime;
  const place = `message #${id}`;
  const message = decodeMessage(format, data, place);
  const admitted = privacy.admit(privacy.redact(data), format);
  const isWhole = admitted === data;
  const row: MessageRow = {
    format: format.name,
    at,
    source,
    data: (isWhole && arrival.stored) || storable(admitted, place),
  };
  const kept = isWhole ? message : decodeMessage(format, admitted, place);
  draft.write("message", id, row, indexMessage(withoutRecall({ ...kept, id }, toolOf)));
  return headerFor(message, { print, tokens: messageTokens(message, countTokens), parent, at });
}
