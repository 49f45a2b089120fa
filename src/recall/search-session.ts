import type { SearchHit, SearchOptions } from "../../core/ports/recall.js";
import { termsOf } from "../../core/recall/index-entry.js";
import { textOf } from "../../core/transcript/message.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import type { SessionContext } from "../engine/session-context.js";

export async function searchSession(
  { archive, key }: SessionContext,
  query: string,
  options?: SearchOptions,
): Promise<SearchHit[]> {
  const scores = new Map<number, number>();
  for (const { ids } of (await archive.postings(termsOf(query), key.id)).flat()) {
    for (const id of ids.filter((found) => found > 0)) scores.set(id, (scores.get(id) ?? 0) + 1 / ids.length);
  }
  const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, options?.limit ?? 10);
  const messages = await archive.messagesById(
    key.id,
    best.map(([id]) => id),
  );
  return messages.map((message) => ({
    id: message.id,
    sessionId: key.id,
    score: scores.get(message.id) ?? 0,
    snippet: sliceText(textOf(message), 0, 300),
  }));
}
