import { type Message, proseOf } from "../../transcript/message.js";
import { characterEdge, sliceText } from "../../transcript/slice-text.js";
import type { Span } from "../best-passage.js";
import { eachTerm } from "../each-term.js";
import { FILLER } from "../searchable-text.js";

/** With its lead-in, about the 256 tokens that small models are trained on. */
const CHUNK_CHARS = 800;
const LEAD_IN_CHARS = 200;
/** Where a chunk would rather end, the best place first. */
const BREAKS = ["\n\n", "\n", ". ", "。", " "];

export interface Chunk extends Span {
  /** What the embedder gets: the span, after the end of what came before it. */
  readonly text: string;
}

const isSpoken = ({ role }: Message): boolean => role === "user" || role === "assistant";

/** What `message` replies to, and often names its subject. */
export const promptOf = (message: Message, previous: Message | undefined): string =>
  previous && isSpoken(previous) && isSpoken(message) ? proseOf(previous) : "";

/** The first `most` pieces of `text` that hold words. `before` leads in to the first. */
export function chunksOf(text: string, before: string, most: number): Chunk[] {
  const chunks: Chunk[] = [];
  let previous = before;
  for (let start = 0; start < text.length && chunks.length < most; ) {
    const end = endOfChunk(text, start);
    const own = text.slice(start, end);
    const isWorded = hasWords(own);
    if (isWorded) chunks.push({ start, end, text: `${leadIn(previous, own)}\n${own}`.replaceAll(FILLER, "").trim() });
    [start, previous] = [end, isWorded ? own : ""];
  }
  return chunks;
}

/** Never longer than the chunk's own text, or "Noted." would be found in place of what it notes. */
function leadIn(previous: string, own: string): string {
  const start = previous.length - Math.min(LEAD_IN_CHARS, own.length);
  return start > 0 ? sliceText(previous, start).replace(/^\S*\s/, "") : previous;
}

function endOfChunk(text: string, start: number): number {
  if (text.length - start <= CHUNK_CHARS) return text.length;
  const half = start + CHUNK_CHARS / 2;
  const secondHalf = text.slice(half, start + CHUNK_CHARS);
  const mark = BREAKS.find((each) => secondHalf.includes(each));
  return mark ? half + secondHalf.lastIndexOf(mark) + mark.length : characterEdge(text, start + CHUNK_CHARS);
}

/** White space, rules and base64 have none. */
function hasWords(text: string): boolean {
  let isFound = false;
  eachTerm(text, () => {
    isFound = true;
  });
  return isFound;
}
