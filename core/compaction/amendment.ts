import { estimateTokens } from "../fill/estimate-tokens.js";
import type { Edit } from "../ports/format.js";
import { mapStrings, parseJson } from "../transcript/json.js";
import { sliceText } from "../transcript/slice-text.js";

/** How a message is shown, as a recipe that gives the same bytes every time it is applied to the original. */
export interface Amendment {
  /** Every text longer than this many tokens is clipped to it. */
  readonly clip?: number | undefined;
  /** Tool results longer than `overChars` characters are cut down to a preview of `tokens`. */
  readonly preview?: { readonly overChars: number; readonly tokens: number } | undefined;
  readonly dropMedia?: true | undefined;
  readonly dropReasoning?: true | undefined;
  /** Texts added after the content: the recall hint, and the instruction to pass on a notice. */
  readonly hint?: string | undefined;
  readonly notice?: string | undefined;
}

/** The least that a text is clipped to: room for the marker and a few words. */
export const LEAST_CLIP = 40;
const MARKER_TOKENS = 24;

export function editFor(id: number, { clip, preview, dropMedia, dropReasoning, hint, notice }: Amendment): Edit {
  const clipped = (text: string) => (clip === undefined ? text : clipText(text, clip, id));
  const append = [hint, notice].filter(Boolean).join("\n\n");
  return {
    text: clipped,
    result: (text) =>
      preview && text.length > preview.overChars
        ? clipText(text, Math.min(preview.tokens, clip ?? Infinity), id)
        : clipped(text),
    ...(clip !== undefined && { input: (input: string) => clipArguments(input, clip, id) }),
    ...(dropMedia && { media: `[attachment left out; it is archived in (#${id})]` }),
    ...(dropReasoning && { dropReasoning }),
    ...(append && { append }),
  };
}

/** The start and the end of `text` within about `tokens`, around a marker that points to message `id`. */
export function clipText(text: string, tokens: number, id: number): string {
  const size = estimateTokens(text);
  if (size <= tokens) return text;
  const wanted = Math.max(0, tokens - MARKER_TOKENS);
  const head = fitLength((length) => sliceText(text, 0, length), (text.length / size) * wanted * 0.7, wanted * 0.7);
  const tail = fitLength(
    (length) => sliceText(text, text.length - length),
    (text.length / size) * wanted * 0.3,
    wanted * 0.3,
  );
  return `${head}\n[… ${text.length - head.length - tail.length} characters left out; the whole text is archived in (#${id}) …]\n${tail}`;
}

/** Shortens a first guess until it is within `tokens`: a text's ends may be denser than its average. */
function fitLength(take: (length: number) => string, guess: number, tokens: number): string {
  const piece = take(Math.floor(guess));
  const size = estimateTokens(piece);
  return size <= tokens + 1 ? piece : fitLength(take, guess * Math.min(0.95, tokens / size), tokens);
}

/** Clips a call's arguments so that they still parse. */
function clipArguments(input: string, tokens: number, id: number): string {
  if (estimateTokens(input) <= tokens) return input;
  const parsed = parseJson(input);
  if (parsed === undefined) return clipText(input, tokens, id);
  // Clipping the long values keeps the call's shape; arguments made of many short ones can only be replaced whole.
  for (const share of [0.8, 0.4, 0.1]) {
    const each = Math.max(LEAST_CLIP, tokens * share);
    const shortened = JSON.stringify(mapStrings(parsed, (text) => clipText(text, each, id)));
    if (estimateTokens(shortened) <= Math.max(tokens, 2 * LEAST_CLIP)) return shortened;
  }
  return JSON.stringify({ clipped: clipText(input, tokens * 0.7, id) });
}
