import type { SummaryNode } from "../compaction/graph.js";
import type { IndexEntry } from "../ports/store.js";
import type { NumberedMessage, Role } from "../transcript/message.js";
import { eachTerm } from "./each-term.js";
import { asSpeaker, followerBits, textBits, withOccurrence } from "./payload.js";
import { searchableText } from "./searchable-text.js";

/** How transcripts and group chats name who is speaking: `Ada: …`, `[Ada Lovelace] …`, `<ada> …`. */
const SPEAKER = /^(?:\p{Lu}[\p{L}.'-]{1,24}(?: \p{Lu}[\p{L}.'-]{1,24}){0,2}: |[[<][\p{L} .'-]{2,40}[\]>]:? )/u;

/** Well below the size at which a `Map` throws. */
const MOST_TERMS = 4_000_000;

/** `message` has been through `withoutRecall`. */
export function indexMessage(message: NumberedMessage): IndexEntry {
  const text = searchableText(message);
  const isSpoken = message.role === "user" || message.role === "assistant";
  return entry(message.id, text, message.role, (isSpoken && SPEAKER.exec(text)?.[0].length) || 0);
}

export const indexSummary = (node: SummaryNode): IndexEntry => entry(-node.id, node.text, "system", 0);

function entry(id: number, text: string, role: Role, speakerEnd: number): IndexEntry {
  const places = new Map<string, number>();
  const terms: string[] = [];
  const payloads: number[] = [];
  let words = 0;
  let previous = -1;
  eachTerm(text, (term, start, _end, isCompound) => {
    let place = places.get(term);
    if (place === undefined) {
      if (terms.length === MOST_TERMS) return;
      place = terms.push(term) - 1;
      places.set(term, place);
      payloads.push(start < speakerEnd ? asSpeaker(0) : 0);
    } else payloads[place] = withOccurrence(payloads[place] ?? 0);
    if (isCompound) return;
    if (previous >= 0) payloads[previous] = (payloads[previous] ?? 0) | followerBits(term);
    previous = place;
    words++;
  });
  const shared = textBits(words, role);
  return { id, terms, payloads: payloads.map((payload) => payload | shared) };
}
