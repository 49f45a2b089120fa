import { decodeMessage } from "../../adapters/formats/decode-message.js";
import type { ArchivedSession } from "../../adapters/formats/recorded/recording.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { countIds } from "../../core/transcript/ranges.js";
import { archiveMessage } from "../turn/archive-message.js";
import type { Draft } from "../turn/draft.js";
import { printOf } from "../turn/input.js";
import { toolLookup } from "../turn/tool-lookup.js";

/** Adds to the draft what it lacks of an exported session. Messages keep their numbers, and so their branches. */
export function restoreSession(draft: Draft, { rows, preamble, path, pins }: ArchivedSession): void {
  const { context, state } = draft;
  const { formats } = context.runtime;
  const toolsAt = toolLookup((index) => {
    const row = rows[index];
    return row && decodeMessage(formats.get(row.format), row.data, `message #${index + 1}`);
  });

  const headers = rows.flatMap(({ format: formatName, at, source, parent, print: givenPrint, data }, index) => {
    const [id, format] = [index + 1, formats.get(formatName)];
    const print = givenPrint ?? printOf(context, data, format);

    const known = state.headers[index];
    if (known?.print === print) return [];
    if (known) {
      throw new TidemarkError(
        "CONFLICT",
        `Session "${context.key.id}" already has another message #${id}. Import the export under another id or owner.`,
      );
    }
    return archiveMessage(draft, { id, format, data, source, print, parent, at }, toolsAt(index));
  });

  if (headers.length === 0) return;
  draft.add({ type: "messages", headers }, { type: "branch", preamble, path, length: countIds(path) });
  draft.addAll(pins.filter((id) => !state.pins.includes(id)).map((id) => ({ type: "pin", id, pinned: true })));
}
