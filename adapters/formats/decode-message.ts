import type { Format } from "../../core/ports/format.js";
import type { Message } from "../../core/transcript/message.js";
import { TidemarkError } from "../tidemark-error.js";

/** Decodes one message, or throws an error that names `place`, the path within it and the cause. */
export function decodeMessage(format: Format, data: unknown, place: string): Message {
  const decoded = format.decode(data);
  if ("reason" in decoded) throw new TidemarkError("INVALID_MESSAGE", `${place}${decoded.path}: ${decoded.reason}.`);
  return decoded;
}
