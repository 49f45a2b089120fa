import type { NumberedMessage } from "../../../core/transcript/message.js";
import { toIds } from "../../../core/transcript/ranges.js";
import { builtInFormats } from "../index.js";
import type { RecordedSession } from "./recording.js";

/** A recorded session's current branch as core reads it, with the numbers that importing it would give. */
export function decodeSession({ archived, format, messages }: RecordedSession): NumberedMessage[] {
  const rows = archived?.rows ?? messages.map((data) => ({ format, data }));
  const ids = archived ? [...archived.preamble, ...toIds(archived.path)] : rows.map((_, index) => index + 1);
  return ids.flatMap((id) => {
    const row = rows[id - 1];
    const message = builtInFormats.find(({ name }) => name === row?.format)?.decode(row?.data);
    return message && "parts" in message ? { ...message, id } : [];
  });
}
