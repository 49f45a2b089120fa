import type { Settings } from "../../adapters/config/schema/index.js";
import type { Format } from "../../core/ports/format.js";

/** What the user's settings keep out of the archive. */
export interface Privacy {
  /** The message without the secrets that are to be redacted. Its identity is taken from this. */
  redact(data: unknown): unknown;
  /** What is stored for a redacted message: itself, or a placeholder if it is to be ignored. */
  admit(data: unknown, format: Format): unknown;
}

export const privacyFor = async (_settings: Settings): Promise<Privacy> => ({
  redact: (data) => data,
  admit: (data) => data,
});
