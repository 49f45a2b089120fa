import { estimateTokens } from "../fill/estimate-tokens.js";
import { type Candidate, candidatesOf } from "./candidates.js";
import type { Digest, Entry } from "./digest.js";
import { Layout, NAMES_LEAD } from "./format.js";
import { type BriefOptions, DEFAULT_MAX_LINES } from "./options.js";
import { wordsOf } from "./terms.js";
import { shorten } from "./text.js";

/** The share of the budget that bare names may take. */
const NAMES_SHARE = 0.15;
/** The opening of the first request is kept whatever else there is, up to this many tokens and half the budget. */
const GOAL_TOKENS = 130;
/** What a name adds to the first entry that holds it. */
const NAME_WORTH = 6;
/** Below this gain per token an entry is noise, even if there is room. */
const LEAST_SCORE = 0.12;
/** A name mentioned less than this is not worth listing. */
const LEAST_NAME_WEIGHT = 0.25;
/** The dash, the reference and the line break. */
const LINE_TOKENS = 5;

export interface Choice {
  readonly entry: Entry;
  readonly tokens: number;
  /** What it added per token when it was chosen. */
  readonly score: number;
  readonly reason: "first request" | "focus" | "content" | "names";
}

export interface Selection {
  /** In the order of choosing. */
  readonly choices: readonly Choice[];
  /** Weighty names that no chosen entry holds. */
  readonly names: readonly string[];
  readonly text: string;
}

/** What has been chosen so far, and so what one more entry would add and cost. */
class Basket {
  readonly choices: Choice[] = [];
  tokens = 0;
  private readonly lines = new Set<string>();
  private readonly words = new Set<string>();

  constructor(
    private readonly layout: Layout,
    readonly uncovered: Map<string, number>,
    private readonly maxLines: number,
  ) {}

  namesGain({ names }: Candidate): number {
    return names.reduce((sum, name) => sum + NAME_WORTH * Math.sqrt(this.uncovered.get(name) ?? 0), 0);
  }

  /** A sentence is worth less the more of its words are already there. */
  contentGain({ entry, worth }: Candidate): number {
    if (entry.kind !== "turn") return worth;
    const words = wordsOf(entry.text);
    const unsaid = words.filter((word) => !this.words.has(word)).length / Math.max(1, words.length);
    const floor = entry.by === "user" ? 0.7 : 0.3;
    return worth * (floor + (1 - floor) * unsaid);
  }

  /** Infinite once it would need a line too many. */
  cost({ place: { section, line, lead }, tokens }: Candidate): number {
    if (this.lines.has(line)) return tokens + 1;
    const isFirst = !this.lines.has(section);
    if (this.lines.size + (isFirst ? 2 : 1) > this.maxLines) return Infinity;
    const heading = isFirst ? estimateTokens(this.layout.heading(section)) + 1 : 0;
    return tokens + estimateTokens(lead) + (section === "files" ? 1 : LINE_TOKENS) + heading;
  }

  add(candidate: Candidate, score: number, reason: Choice["reason"]): void {
    const { entry, place, names } = candidate;
    const tokens = this.cost(candidate);
    this.choices.push({ entry, tokens, score, reason });
    this.tokens += tokens;
    this.lines.add(place.line).add(place.section);
    for (const name of names) this.uncovered.delete(name);
    for (const word of wordsOf(entry.text)) this.words.add(word);
  }
}

/** Picks the entries that add the most per token, then fills a small share of the budget with names they left out. */
export function select(digest: Digest, options: BriefOptions): Selection {
  const { maxTokens, maxLines = DEFAULT_MAX_LINES } = options;
  const layout = new Layout(digest.entries, digest.goal);
  const basket = new Basket(layout, new Map(digest.names), Math.max(Math.min(2, maxLines), maxLines - 1));
  const candidates = candidatesOf(digest, layout, options.focus);
  const namesTokens = maxTokens >= 200 && maxLines > 2 ? maxTokens * NAMES_SHARE : 0;

  const pinned = pinGoal(candidates, basket, maxTokens);
  const fill = filler(
    candidates.filter((candidate) => !pinned.has(candidate)),
    basket,
  );
  fill(maxTokens - namesTokens);
  fill(
    maxTokens -
      estimateTokens(NAMES_LEAD + bareNames(basket.uncovered, namesTokens).join(" ")) * Math.sign(namesTokens),
  );

  // Costs were added up piece by piece; the budget holds for the text as a whole.
  const { choices } = basket;
  const names = bareNames(basket.uncovered, namesTokens);
  for (;;) {
    const text = layout.format(
      choices.map(({ entry }) => entry),
      names,
    );
    let excess = estimateTokens(text) - Math.max(0, maxTokens);
    if (excess <= 0) return { choices, names, text };
    if (choices.length <= pinned.size && names.length > 0) names.length = 0;
    else while (excess > 0) excess -= choices.pop()?.tokens ?? Infinity;
  }
}

function pinGoal(candidates: readonly Candidate[], basket: Basket, maxTokens: number): Set<Candidate> {
  const pinned = new Set<Candidate>();
  for (const candidate of candidates.filter(({ place }) => place.section === "goal")) {
    const isFirst = pinned.size === 0;
    const room = (isFirst ? maxTokens : Math.min(GOAL_TOKENS, maxTokens / 2)) - basket.tokens;
    let fitted = candidate;
    while (isFirst && basket.cost(fitted) > room && fitted.entry.text.length > 16) {
      const text = shorten(fitted.entry.text, Math.floor(fitted.entry.text.length * 0.8));
      fitted = { ...candidate, entry: { ...candidate.entry, text }, tokens: estimateTokens(text) };
    }
    if (basket.cost(fitted) > room) break;
    basket.add(fitted, candidate.worth / basket.cost(fitted), "first request");
    pinned.add(candidate);
  }
  return pinned;
}

/**
 * Greedy choice by a falling threshold. Gains only shrink as the basket fills, so a candidate is looked at again only
 * once the threshold has come down to its last score.
 */
function filler(candidates: readonly Candidate[], basket: Basket): (maxTokens: number) => void {
  const bounds = candidates.map(
    (candidate) => (candidate.worth + basket.namesGain(candidate)) / (candidate.tokens + 1),
  );
  return (maxTokens) => {
    const best = bounds.reduce((most, bound) => Math.max(most, bound), 0);
    for (let threshold = best; threshold >= LEAST_SCORE && maxTokens - basket.tokens > LINE_TOKENS; threshold *= 0.9) {
      for (let index = candidates.length - 1; index >= 0; index--) {
        const candidate = candidates[index];
        if (!candidate || (bounds[index] ?? 0) < threshold || basket.tokens + candidate.tokens > maxTokens) continue;
        const cost = basket.cost(candidate);
        if (basket.tokens + cost > maxTokens) continue;
        const [content, names] = [basket.contentGain(candidate), basket.namesGain(candidate)];
        const score = (content + names) / cost;
        bounds[index] = score < threshold ? score : 0;
        if (score >= threshold)
          basket.add(candidate, score, candidate.isInFocus ? "focus" : names > content ? "names" : "content");
      }
    }
  };
}

function bareNames(uncovered: ReadonlyMap<string, number>, maxTokens: number): string[] {
  const ranked: { name: string; tokens: number; score: number }[] = [];
  for (const [name, weight] of uncovered) {
    if (weight < LEAST_NAME_WEIGHT) continue;
    const tokens = estimateTokens(name);
    ranked.push({ name, tokens, score: weight / (tokens + 1) });
  }
  let left = maxTokens - estimateTokens(NAMES_LEAD);
  const names: string[] = [];
  for (const { name, tokens } of ranked.sort((a, b) => b.score - a.score)) {
    if (tokens > left) continue;
    left -= tokens;
    names.push(name);
  }
  return names;
}
