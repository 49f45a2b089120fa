import { estimateTokens } from "../fill/estimate-tokens.js";
import type { Candidate } from "./candidates.js";
import { POINTS_BACK } from "./cues.js";
import { type Entry, isFile } from "./digest.js";
import type { Layout } from "./format.js";

/** What a name adds to the first entry that holds it. */
const NAME_WORTH = 12;
/** Names add at most this many times an entry's own worth: an idle remark is a dear way to keep a name. */
export const NAMES_CAP = 8;
/** The dash, the reference and the line break. */
export const LINE_TOKENS = 5;

/** A line that is put together from more passages of a message than this no longer reads as what was said. */
const MOST_PASSAGES = { user: 3, assistant: 2, tool: Infinity };

/** A later item of a numbered list, a row of a table, or the rest of a sentence or a quotation. */
const CONTINUES = /^(?:[2-9]\. |\||[a-z]+ |[^"]*[.!?]"$)/;

export interface Choice {
  readonly entry: Entry;
  readonly tokens: number;
  /** What it added per token when it was chosen. */
  readonly score: number;
  readonly reason: "first request" | "last exchange" | "focus" | "content" | "names" | "correction";
}

/** What has been chosen so far, and so what one more entry would add and cost. */
export class Basket {
  readonly choices: Choice[] = [];
  tokens = 0;
  private readonly taken = new Set<Candidate>();
  private readonly lines = new Set<string>();
  /** For each line, the positions of its sentences and the number of unbroken passages they form. */
  private readonly quoted = new Map<string, { parts: Set<number>; passages: number }>();
  /** The messages that located names refer to. */
  private readonly sources = new Set<number>();
  private readonly words = new Set<string>();

  constructor(
    private readonly layout: Layout,
    readonly uncovered: Map<string, number>,
    private readonly maxLines: number,
    private filesTokens: number,
    private readonly correctionsOf: (candidate: Candidate) => Candidate[],
  ) {}

  namesGain({ names, worth }: Candidate): number {
    const gain = names.reduce((sum, name) => sum + NAME_WORTH * Math.sqrt(this.uncovered.get(name) ?? 0), 0);
    return Math.min(gain, worth * NAMES_CAP);
  }

  /** A sentence is worth less the more of its words are already there. */
  contentGain(candidate: Candidate): number {
    const { entry, worth } = candidate;
    if (entry.kind !== "turn") return worth;
    const { words } = candidate;
    const unsaid = words.filter((word) => !this.words.has(word)).length / Math.max(1, words.length);
    const floor = entry.by === "user" ? 0.7 : 0.3;
    return worth * (floor + (1 - floor) * unsaid);
  }

  /** Lets files take what nothing else wanted. */
  admitAllFiles(): void {
    this.filesTokens = Infinity;
  }

  /** Infinite once it would need a line too many, would be a scrap that corrects nothing, or files have had their share. */
  cost({ entry, place: { section, line, lead }, tokens }: Candidate, reason?: Choice["reason"]): number {
    if (section === "files" && this.filesTokens <= 0) return Infinity;
    if (this.lines.has(line) && entry.kind === "located")
      return tokens + (this.sources.has(entry.id) ? 1 : LINE_TOKENS);
    if (reason !== "correction" && this.isScrap(entry, line)) return Infinity;
    if (this.lines.has(line)) return tokens + 1;
    const isFirst = !this.lines.has(section);
    if (this.lines.size + (isFirst ? 2 : 1) > this.maxLines) return Infinity;
    const heading = isFirst ? estimateTokens(this.layout.heading(section)) + 1 : 0;
    return tokens + estimateTokens(lead) + (isFile(entry) ? 1 : LINE_TOKENS) + heading;
  }

  /** Whether a sentence would be printed without the one it continues, or make a patchwork of its line. */
  private isScrap({ kind, by, part, text }: Entry, line: string): boolean {
    if (kind !== "turn" || !part) return false;
    const { parts, passages = 0 } = this.quoted.get(line) ?? {};
    if (parts?.has(part - 1)) return false;
    if (by === "assistant" && (POINTS_BACK.test(text) || CONTINUES.test(text))) return true;
    return passages >= MOST_PASSAGES[by] && !parts?.has(part + 1);
  }

  private quote(line: string, part: number): void {
    const { parts = new Set<number>(), passages = 0 } = this.quoted.get(line) ?? {};
    const neighbours = Number(parts.has(part - 1)) + Number(parts.has(part + 1));
    this.quoted.set(line, { parts: parts.add(part), passages: passages + 1 - neighbours });
  }

  /** Adds a candidate after its corrections, if all of them fit within `maxTokens`. Says whether it is in. */
  take(candidate: Candidate, maxTokens: number, reason: Choice["reason"], score?: number): boolean {
    if (this.taken.has(candidate)) return true;
    const room = maxTokens - this.cost(candidate, reason);
    return (
      this.tokens <= room &&
      this.correctionsOf(candidate).every((later) => this.take(later, room, "correction")) &&
      this.add(candidate, maxTokens, reason, score)
    );
  }

  /** Adds a candidate alone, if it fits. */
  add(candidate: Candidate, maxTokens: number, reason: Choice["reason"], score?: number): boolean {
    const { entry, place, names, worth } = candidate;
    const tokens = this.cost(candidate, reason);
    if (this.tokens + tokens > maxTokens) return false;
    this.taken.add(candidate);
    this.choices.push({ entry, tokens, score: score ?? worth / tokens, reason });
    this.tokens += tokens;
    if (place.section === "files") this.filesTokens -= tokens;
    this.lines.add(place.line).add(place.section);
    if (entry.part !== undefined) this.quote(place.line, entry.part);
    if (entry.kind === "located") this.sources.add(entry.id);
    for (const name of names) this.uncovered.delete(name);
    for (const word of candidate.words) this.words.add(word);
    return true;
  }
}
