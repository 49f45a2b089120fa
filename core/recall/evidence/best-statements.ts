import { sumOf } from "../../sum-of.js";
import type { Statement } from "./statements.js";
import type { VerifiedSpan } from "./verified-span.js";
import { keyWordsOf, wordsOf } from "./words.js";

/** A span's words, and its speaker's name. */
export const termsOf = ({ speaker = "", reading }: VerifiedSpan & Partial<Statement>): Map<string, string> =>
  wordsOf(`${speaker} ${reading.text}`);

/** Of each message's statements, the one that holds the query's rarest words. Best first, and none far below the best. */
export function bestStatements(messages: readonly (readonly Statement[])[], query: string): Statement[] {
  const read = messages.map((statements) => statements.map((statement) => ({ statement, terms: termsOf(statement) })));
  const weights = Array.from(keyWordsOf(query).keys(), (term) => {
    const holders = read.filter((statements) => statements.some(({ terms }) => terms.has(term))).length;
    return { term, weight: 1 / Math.sqrt(holders) };
  });
  const scored = ({ statement, terms }: (typeof read)[number][number]) => ({
    statement,
    score: sumOf(weights, ({ term, weight }) => (terms.has(term) ? weight : 0)),
  });
  const byScore = (a: { score: number }, b: { score: number }) => b.score - a.score;
  const best = read.flatMap((statements) => statements.map(scored).sort(byScore).slice(0, 1)).sort(byScore);
  return best.filter(({ score }) => score > (best[0]?.score ?? 0) / 2).map(({ statement }) => statement);
}
