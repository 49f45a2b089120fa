import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import type { Span } from "../../core/recall/best-passage.js";
import { plain } from "../../core/recall/parse-query.js";
import { FILLER, recallRemover, searchableText } from "../../core/recall/searchable-text.js";
import type { Archive } from "../archive/archive.js";
import { fromMessage } from "./archived.js";
import { passes, type SearchFilter } from "./search-filter.js";
import type { Found } from "./search-text.js";

const BATCH = 200;
/** How far before a result its call is looked for. */
export const CALL_LOOKBACK = 64;
/** Matching costs up to the text's length times the compiled pattern's. */
const MOST_INSTRUCTIONS = 2_000;

/** Where a text matches first. */
export type Matcher = (text: string) => Span | undefined;

/** Finds `phrase` anywhere, also within words, whatever its case and spacing. */
export function phraseMatcher(phrase: string): Matcher {
  const wanted = plain(phrase).trim();
  const [firstWord = ""] = wanted.split(" ");
  return (text) => {
    if (!plain(text).includes(wanted)) return undefined;
    const lower = text.toLowerCase();
    const start = [wanted, firstWord, ""].map((part) => lower.indexOf(part)).find((index) => index >= 0) ?? 0;
    return { start, end: start + wanted.length };
  };
}

/** RE2 has no backtracking, so no pattern can hang the process. It is loaded on first use. */
export async function regexMatcher(pattern: string): Promise<Matcher> {
  const { RE2JS } = await import("re2js");
  try {
    // Models write /word/i as in JavaScript. Without a flag, the slashes are taken as text, as in a path.
    const [, source = pattern, flags = ""] = /^\/(.+)\/(i|gi|ig)$/s.exec(pattern) ?? [];
    const regex = RE2JS.compile(source, RE2JS.MULTILINE | (flags ? RE2JS.CASE_INSENSITIVE : 0));
    if (regex.programSize() > MOST_INSTRUCTIONS) throw new Error("it is too large");
    return (text) => {
      const match = regex.test(text) ? regex.matcher(text) : undefined;
      return match?.find() ? { start: match.start(), end: match.end() } : undefined;
    };
  } catch (error) {
    throw new TidemarkError(
      "INVALID_OPTION",
      `query: not a usable RE2 pattern (${messageOf(error).slice(0, 200)}). Lookaround and backreferences are not supported; for literal text use mode "phrase".`,
    );
  }
}

/** The first `limit` messages that match, newest first, found by reading them: for what the index cannot answer. */
export async function scanText(
  archive: Archive,
  matcher: Matcher,
  filter: SearchFilter,
  limit: number,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const { id: sessionId, messages: count } of await archive.sessions(filter.sessionId)) {
    for (let last = count; last > 0; last -= BATCH) {
      const messages = await archive.messages(sessionId, Math.max(1, last - BATCH - CALL_LOOKBACK), last);
      const withoutRecall = recallRemover();
      const shown = messages.map((message) => ({ message, original: withoutRecall(message) }));
      for (const { message, original } of shown.filter(({ message }) => message.id > last - BATCH).reverse()) {
        const item = fromMessage(sessionId, message);
        const span = passes(item, filter) ? matchIn(searchableText(original), matcher) : undefined;
        if (span && found.push({ ...item, span, score: 0 }) >= limit) return found;
      }
    }
  }
  return found;
}

function matchIn(searchable: string, matcher: Matcher): Span | undefined {
  const span = searchable.trim() ? matcher(searchable.replaceAll(FILLER, "")) : undefined;
  const withFillers = (position: number) => {
    let moved = position;
    for (let at = searchable.indexOf(FILLER); at >= 0 && at <= moved; at = searchable.indexOf(FILLER, at + 1)) moved++;
    return moved;
  };
  return span && { start: withFillers(span.start), end: withFillers(span.end) };
}
