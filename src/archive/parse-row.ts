import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Row } from "../../core/ports/store.js";
import { isFields } from "../../core/transcript/json.js";

/** The object in a row that the engine wrote. Its nesting was checked on the way in. */
export function parseRow<Body>(sessionId: string, { kind, id, body }: Row): Body {
  try {
    const value: unknown = JSON.parse(body);
    if (isFields(value)) return value as Body;
  } catch {
    // The parser's own error would quote the conversation.
  }
  throw new TidemarkError(
    "STORE_DAMAGED",
    `The ${kind} row ${id} of session "${sessionId}" is unreadable. Run "tidemark doctor" on the store.`,
  );
}
