import { plain, type Query } from "../parse-query.js";

const WORD_EDGE = /[\p{L}\p{N}_]/u;
const NAME = /[\p{L}\p{N}_]+(?:[./:-][\p{L}\p{N}_]+)*/gu;
/** `retry_count`, `getUser`, `src/app.ts`, `INV-2041`, `a3f9c1`, `ECONNRESET`, `774123`; not `2023` or `3rd`. */
const IDENTIFIER = /_|\p{Ll}\p{Lu}|\w\w[./]\w\w|\p{L}-?\d|\p{Lu}{5}|\d{5}/u;
const MOST_NAMES = 8;

/**
 * The hits that meaning must not outrank, in their order: all that hold the query as it was typed, and the first to
 * hold each of its identifiers and quoted phrases. To an embedder, `INV-2041` and `INV-2042` mean the same.
 */
export function literalHits<Hit extends { readonly searchable: string }>(
  hits: readonly Hit[],
  typed: string,
  { phrases }: Query,
): Hit[] {
  const identifiers = (typed.match(NAME) ?? []).filter((name) => IDENTIFIER.test(name)).map(plain);
  let unseen = [...phrases, ...identifiers].slice(0, MOST_NAMES);
  const whole = plain(typed).trim();
  return hits.filter(({ searchable }) => {
    const text = plain(searchable);
    const before = unseen.length;
    unseen = unseen.filter((name) => !holds(text, name));
    return unseen.length < before || holds(text, whole);
  });
}

/** Whether `part` stands in `text` by itself, not within a longer word. */
function holds(text: string, part: string): boolean {
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + part.length)) {
    if (!WORD_EDGE.test(text.charAt(at - 1) + text.charAt(at + part.length))) return true;
  }
  return false;
}
