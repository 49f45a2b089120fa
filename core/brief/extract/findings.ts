import { type Digest, type Entry, freshness, subjectKey } from "../digest.js";
import { namesOf } from "../terms.js";

/** How much a mention says about a name's importance, by where it stands. */
const MENTION = { user: 3, assistant: 2.5, argument: 2, pasted: 1, body: 1, output: 0.3 } as const;
const NAME_HALF_LIFE = 30;
/** What is left of a mention however old it is. */
const NAME_FLOOR = 0.1;

export const nameFreshness = (age: number): number => NAME_FLOOR + (1 - NAME_FLOOR) * freshness(age, NAME_HALF_LIFE);

/** Collects what the extractors find in one stretch. */
export class Findings {
  private readonly entries: Entry[] = [];
  private readonly names = new Map<string, { weight: number; source: number }>();
  private readonly settled = new Map<string, number>();
  private sources = 0;

  constructor(readonly last: number) {}

  add(entry: Entry): void {
    this.entries.push(entry);
  }

  /** Records that message `id` supersedes what came before on `subject`, and returns the subject's key. */
  settle(subject: string, id: number): string {
    const key = subjectKey(subject);
    this.settled.set(key, Math.max(id, this.settled.get(key) ?? 0));
    return key;
  }

  /** Counts each name in `text`, which must be masked, once. */
  mention(text: string, place: keyof typeof MENTION, id: number): void {
    const weight = MENTION[place] * nameFreshness(this.last - id);
    const source = ++this.sources;
    for (const name of namesOf(text)) {
      const known = this.names.get(name);
      if (!known) this.names.set(name, { weight, source });
      else if (known.source !== source) {
        known.weight += weight;
        known.source = source;
      }
    }
  }

  toDigest(goal: number | undefined): Digest {
    return {
      last: this.last,
      ...(goal !== undefined && { goal }),
      entries: this.entries,
      names: Array.from(this.names, ([name, { weight }]) => [name, weight]),
      settled: [...this.settled],
    };
  }
}
