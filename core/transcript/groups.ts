import { type Message, partsOf } from "./message.js";

/**
 * The positions before which `messages` may be cut, ascending; `messages.length` is among them unless a call is
 * pending. A cut never parts a call from its results, an id from what refers to it, or the fragments of one reply.
 */
export function cutPoints(messages: readonly Message[]): number[] {
  // reach[i] is the last position that must stay with position i.
  const reach = messages.map((_, index) => index);
  // Hosts reuse call ids, so an id means its nearest earlier use.
  const givenAt = new Map<string, number>();
  const pending = new Map<string, number>();

  for (const [index, message] of messages.entries()) {
    const continuesReply = message.fragment === true && messages[index - 1]?.fragment === true;
    if (continuesReply || (message.role === "tool" && index > 0)) reach[index - 1] = index;
    if (message.role === "assistant" && !continuesReply) pending.clear();
    const called = partsOf(message, "call").map((part) => part.id);
    for (const id of called) pending.set(id, index);
    for (const id of [...called, ...(message.gives ?? [])]) givenAt.set(id, index);
    const answered = partsOf(message, "result").map((part) => part.id);
    for (const id of [...answered, ...(message.needs ?? [])]) {
      const source = givenAt.get(id);
      if (source !== undefined) reach[source] = index;
    }
    for (const id of answered) pending.delete(id);
  }
  for (const index of pending.values()) reach[index] = messages.length;

  const cuts = [0];
  let furthest = 0;
  for (const [index, last] of reach.entries()) {
    furthest = Math.max(furthest, last);
    if (furthest === index) cuts.push(index + 1);
  }
  return cuts;
}
