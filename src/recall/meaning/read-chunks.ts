import { type Chunk, chunksOf, promptOf } from "../../../core/recall/meaning/chunks.js";
import { recallRemover, searchableText } from "../../../core/recall/searchable-text.js";
import { type Message, partsOf } from "../../../core/transcript/message.js";
import type { Archive } from "../../archive/archive.js";
import { CALL_LOOKBACK } from "../scan-text.js";
import type { Track } from "./vector-rows.js";

/** The chunks, at most `most` each, of the archive's own messages or summaries from `first` to `last` that exist. */
export async function readChunks(
  archive: Archive,
  track: Track,
  [first, last]: readonly [number, number],
  most: number,
): Promise<Chunk[][]> {
  const sessionId = archive.key.id;
  if (track === "summary")
    return (await archive.summaries(sessionId, first, last)).map(({ text }) => chunksOf(text, "", most));

  const messages = await archive.messages(sessionId, first, last);
  if (messages.length === 0) return [];
  const hasResults = messages.some((message) => partsOf(message, "result").length > 0);
  const earlier = await archive.messages(sessionId, first - (hasResults ? CALL_LOOKBACK : 1), first - 1);
  const withoutRecall = recallRemover();
  // By id, so that a row that is missing moves no other.
  const chunks: Chunk[][] = Array.from({ length: (messages.at(-1)?.id ?? 0) - first + 1 }, () => []);
  let previous: Message | undefined;
  for (const message of [...earlier, ...messages]) {
    const original = withoutRecall(message);
    if (message.id >= first)
      chunks[message.id - first] = chunksOf(searchableText(original), promptOf(message, previous), most);
    previous = message;
  }
  return chunks;
}
