import { fromStored } from "../../adapters/formats/stored-value.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Format } from "../../core/ports/format.js";
import type { Json } from "../../core/transcript/json.js";
import type { Message, NumberedMessage } from "../../core/transcript/message.js";

/** The body of a `message` row. */
export interface MessageRow {
  readonly format: string;
  /** When it was written, in Unix milliseconds. */
  readonly at: number;
  /** The platform of its session at the time. */
  readonly source?: string | undefined;
  /** The host's message, as `toStored` spells it. */
  readonly data: Json;
}

/** An archived message, as core reads it and as the host gave it. */
export interface StoredMessage extends NumberedMessage {
  readonly at: number;
  readonly source: string | undefined;
  readonly format: Format;
  readonly data: unknown;
}

export function storedMessage(id: number, row: MessageRow, format: Format): StoredMessage {
  const data = fromStored(row.data);
  return { ...decodeMessage(format, data, `message #${id}`), id, at: row.at, source: row.source, format, data };
}

/** Plain data as the host holds it, which for some formats is a class instance. */
export const toHost = (format: Format, data: unknown): unknown => format.fromData?.(data) ?? data;

/** Decodes one message, or throws an error that names `place`, the path within it and the cause. */
export function decodeMessage(format: Format, data: unknown, place: string): Message {
  const decoded = format.decode(data);
  if ("reason" in decoded) throw new TidemarkError("INVALID_MESSAGE", `${place}${decoded.path}: ${decoded.reason}.`);
  return decoded;
}
