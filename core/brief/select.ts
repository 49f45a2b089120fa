import { estimateTokens } from "../fill/estimate-tokens.js";
import { Basket, type Choice, LINE_TOKENS, NAMES_CAP } from "./basket.js";
import { type Candidate, candidatesOf } from "./candidates.js";
import { correctionsAmong } from "./corrections.js";
import { type Digest, isGoal, isSaid, type Kind, lastExchange } from "./digest.js";
import { Layout, NAMES_LEAD } from "./format.js";
import { type BriefOptions, DEFAULT_MAX_LINES } from "./options.js";

/** The share of the budget that bare names may take. */
const NAMES_SHARE = 0.15;
/** Below this budget names count for less and less: what was said and found comes first. */
const ROOMY_TOKENS = 1_200;
/** Where the work stands is kept next, while this share of the budget is not used up. */
const PINNED_SHARE = 0.7;
const RECENT_MESSAGES = 20;
/** Files are cheap to list, and would otherwise crowd out what was said. */
const FILES_SHARE = 0.25;
/** The opening of the first request is kept whatever else there is, up to this many tokens and half the budget. */
const GOAL_TOKENS = 160;
const GOAL_SENTENCES = 8;
/** Below this gain per token an entry is noise, even if there is room. */
const LEAST_SCORE = 0.12;

export interface Selection {
  /** In the order of choosing. */
  readonly choices: readonly Choice[];
  /** Weighty names that no chosen entry holds. */
  readonly names: readonly string[];
  readonly text: string;
}

/** Picks the entries that add the most per token, then fills a small share of the budget with names they left out. */
export function select(digest: Digest, options: BriefOptions): Selection {
  const { maxTokens, maxLines = DEFAULT_MAX_LINES } = options;
  const layout = new Layout(digest);
  const candidates = candidatesOf(digest, layout, options.focus);
  const room = Math.min(1, maxTokens / ROOMY_TOKENS);
  const basket = new Basket(
    layout,
    new Map(digest.names.map(([name, weight]) => [name, weight * room * room])),
    Math.max(Math.min(2, maxLines), maxLines - 1),
    maxTokens * FILES_SHARE,
    correctionsAmong(candidates),
  );
  const namesTokens = maxTokens >= 200 && maxLines > 2 ? maxTokens * NAMES_SHARE * room : 0;

  const [opening, ...goal] = candidates.filter(({ entry }) => isGoal(entry, digest.goal));
  if (opening) pinGoal(opening, goal, basket, maxTokens);
  for (const candidate of standing(candidates, digest))
    basket.take(candidate, maxTokens * PINNED_SHARE, "last exchange");
  const pinned = basket.choices.length;
  const fill = filler(
    candidates.filter((candidate) => candidate !== opening),
    basket,
  );
  fill(maxTokens - namesTokens);
  basket.admitAllFiles();
  // Costs are rounded up piece by piece, so the text as a whole leaves some room.
  const { choices } = basket;
  const textWith = (names: readonly string[]) =>
    layout.format(
      choices.map(({ entry }) => entry),
      names,
    );
  basket.tokens = estimateTokens(textWith(bareNames(basket.uncovered, namesTokens)));
  fill(maxTokens);

  const names = bareNames(basket.uncovered, namesTokens);
  for (;;) {
    const text = textWith(names);
    let excess = estimateTokens(text) - Math.max(0, maxTokens);
    if (excess <= 0) return { choices, names, text };
    if (choices.length <= pinned && names.length > 0) names.length = 0;
    else while (excess > 0) excess -= choices.pop()?.tokens ?? Infinity;
  }
}

/** Where the work stands: the gist of the last request and of the last reply, the latest open point, and what failed or was done since. */
function standing(candidates: readonly Candidate[], digest: Digest): Candidate[] {
  const { request, reply } = lastExchange(digest);
  const gistOf = (id: number | undefined) =>
    candidates.filter(({ entry }) => entry.id === id && isSaid(entry)).sort((a, b) => b.worth - a.worth)[0];
  const latest = (kind: Kind, since = request ?? 0) =>
    candidates.findLast(({ entry }) => entry.kind === kind && entry.id > since);
  const open = latest("open", digest.last - RECENT_MESSAGES);
  return [gistOf(request), gistOf(reply), open, latest("error"), latest("done")].filter((found) => found !== undefined);
}

/** The first sentence of the first request, shortened if need be, and then its weightiest others. */
function pinGoal(first: Candidate, rest: Candidate[], basket: Basket, maxTokens: number): void {
  let opening = first;
  while (basket.cost(opening) > maxTokens && opening.entry.text.length > 16) opening = opening.shortened();
  let left = Math.min(GOAL_TOKENS, maxTokens / 2) - basket.cost(opening);
  if (!basket.take(opening, maxTokens, "first request")) basket.add(opening, maxTokens, "first request");
  for (const next of rest.sort((a, b) => b.worth - a.worth).slice(0, GOAL_SENTENCES)) {
    const cost = basket.cost(next);
    if (cost <= left && basket.take(next, maxTokens * PINNED_SHARE, "first request")) left -= cost;
  }
}

/**
 * Greedy choice by a falling threshold. Gains only shrink as the basket fills, so a candidate is looked at again only
 * once the threshold has come down to its last score.
 */
function filler(candidates: readonly Candidate[], basket: Basket): (maxTokens: number) => void {
  const bounds = candidates.map(({ worth, leastTokens }) => (worth * (1 + NAMES_CAP)) / leastTokens);
  return (maxTokens) => {
    const best = bounds.reduce((most, bound) => Math.max(most, bound), 0);
    for (
      let threshold = best;
      threshold >= LEAST_SCORE && maxTokens - basket.tokens > LINE_TOKENS * 2;
      threshold *= 0.85
    ) {
      for (let index = candidates.length - 1; index >= 0; index--) {
        const candidate = candidates[index];
        if (!candidate || (bounds[index] ?? 0) < threshold || basket.tokens + candidate.leastTokens > maxTokens)
          continue;
        const names = basket.namesGain(candidate);
        bounds[index] = (candidate.worth + names) / candidate.leastTokens;
        if ((bounds[index] ?? 0) < threshold) continue;
        const cost = basket.cost(candidate);
        if (basket.tokens + cost > maxTokens) continue;
        const content = basket.contentGain(candidate);
        const score = (content + names) / cost;
        bounds[index] = score < threshold ? score : 0;
        if (score >= threshold)
          basket.take(
            candidate,
            maxTokens,
            candidate.isInFocus ? "focus" : names > content ? "names" : "content",
            score,
          );
      }
    }
  };
}

/** The names with the most weight per token. */
function bareNames(uncovered: ReadonlyMap<string, number>, maxTokens: number): string[] {
  const ranked = Array.from(uncovered, ([name, weight]) => ({ name, score: weight / (name.length + 6) }));
  const names: string[] = [];
  let line = NAMES_LEAD;
  // Estimates are rounded up, so the sum over single names errs high. What that leaves is filled in further rounds.
  let left = 0;
  for (const { name } of ranked.sort((a, b) => b.score - a.score)) {
    const tokens = estimateTokens(` ${name}`);
    if (tokens > left) left = maxTokens - estimateTokens(line);
    if (tokens > left) break;
    left -= tokens;
    line += ` ${name}`;
    names.push(name);
  }
  return names;
}
