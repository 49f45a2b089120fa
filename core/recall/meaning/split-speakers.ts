import type { Postings } from "../../ports/store.js";
import { sumOf } from "../../sum-of.js";
import { eachTerm } from "../each-term.js";
import type { Query } from "../parse-query.js";
import { isSpeakerIn } from "../payload.js";

/** A word that leads fewer messages than this, and a smaller share, is a label such as `Note:`, not a speaker. */
const REGULAR = { messages: 5, share: 0.1 };

export interface SplitQuery {
  /** What to embed. */
  readonly topic: string;
  /** By session, the messages of the speakers that the query names. */
  readonly spoken: ReadonlyMap<string, ReadonlySet<number>>;
}

/**
 * Parts what a query asks about from whom it names, where messages start with their speaker (`Ada: …`). To an embedder
 * the name outweighs the topic, so "Thanks, Ada!" would be the best hit. `postings` has one item for each term.
 */
export function splitSpeakers(
  typed: string,
  { terms }: Query,
  postings: readonly (readonly Postings[])[],
  total: number,
): SplitQuery {
  const names = new Set<string>();
  const spoken = new Map<string, Set<number>>();
  for (const [index, { term }] of terms.entries()) {
    const led = (postings[index] ?? []).map(({ sessionId, ids, payloads }) => ({
      sessionId,
      ids: ids.filter((_, at) => isSpeakerIn(payloads[at] ?? 0)),
    }));
    const count = sumOf(led, ({ ids }) => ids.length);
    if (count < Math.max(REGULAR.messages, REGULAR.share * total)) continue;
    names.add(term);
    for (const { sessionId, ids } of led) {
      const messages = spoken.get(sessionId) ?? new Set();
      for (const id of ids) messages.add(id);
      spoken.set(sessionId, messages);
    }
  }
  return { topic: names.size > 0 && names.size < terms.length ? without(typed, names) : typed, spoken };
}

function without(text: string, names: ReadonlySet<string>): string {
  const kept: string[] = [];
  let from = 0;
  eachTerm(text, (term, start, end) => {
    if (!names.has(term) || start < from) return;
    kept.push(text.slice(from, start));
    from = end + (/^['’]s\b/.test(text.slice(end, end + 3)) ? 2 : 0);
  });
  return [...kept, text.slice(from)].join("").replace(/ {2,}/g, " ").trim() || text;
}
