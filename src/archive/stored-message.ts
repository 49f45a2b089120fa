import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { fromStored } from "../../adapters/formats/stored-value.js";
import type { Format } from "../../core/ports/format.js";
import type { Json } from "../../core/transcript/json.js";
import type { NumberedMessage } from "../../core/transcript/message.js";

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
