import { maskSecrets } from "../../secrets.js";
import { type Digest, type Entry, freshness, subjectKey } from "../digest.js";
import { namesOf, nameValue } from "../terms.js";

/** How much a mention says about a name's importance, by where it stands. */
const MENTION = { user: 3, assistant: 2.5, argument: 2, pasted: 1, body: 1, output: 0.25 } as const;
/** What it adds that a name was seen where it is defined, or among the files that a search found. */
const LOCATED = { defined: 1.5, listed: 0.4 } as const;
/** What it is worth in itself to know where a name is found. */
const LOCATION_WEIGHT = 2;
const NAME_HALF_LIFE = 20;
/** What is left of a mention however old it is. */
const NAME_FLOOR = 0.1;

export const nameFreshness = (age: number): number => NAME_FLOOR + (1 - NAME_FLOOR) * freshness(age, NAME_HALF_LIFE);

/** Only so many of the weightiest names can matter to a brief. */
const MOST_NAMES = 320;
/** How far along its line a name is looked at to tell whether it is a secret. */
const CONTEXT_CHARS = 120;
/** Source code repeats its names whether they matter or not. */
const REPEAT_SHARE = 0.4;

/** Names in the last few messages are what the work is about right now. */
const JUST_NOW = 16;
const JUST_NOW_BONUS = 1.5;

interface Mentions {
  readonly name: string;
  /** The weight from speech and short arguments. */
  meant: number;
  /** The weight from file bodies and tool output. */
  met: number;
  /** Where it was last defined or listed. */
  home: { readonly id: number; readonly label: string } | undefined;
  /** The number of the last text that held the name. */
  source: number;
  /** The text that tells whether it is a secret: the first that held it, or none once it is known to be safe. */
  text: string | undefined;
}

/** Collects what the extractors find in one stretch. */
export class Findings {
  private readonly entries: Entry[] = [];
  private readonly names = new Map<string, Mentions>();
  private readonly settled = new Map<string, number>();
  private readonly met = new Set<string>();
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

  /** Whether a message after `id` is already known to have settled the subject with this key. */
  isSettled(key: string, id: number): boolean {
    return (this.settled.get(key) ?? 0) > id;
  }

  /** Whether `thing` is met for the first time. It saves building entries that would only be repeats. */
  isNew(thing: string): boolean {
    return this.met.size < this.met.add(thing).size;
  }

  /** Whether a name in `text` has come up in speech or in a call's arguments. */
  isTalkedOf(text: string): boolean {
    return namesOf(text).some((name) => this.names.get(name)?.meant);
  }

  /** Counts each name in `text` once. */
  mention(text: string, place: keyof typeof MENTION, id: number, { isMasked = false } = {}): void {
    const isMeant = place !== "body" && place !== "output";
    const weight = MENTION[place] * this.recency(id);
    const source = ++this.sources;
    for (const name of namesOf(text)) {
      const known = this.mentionsOf(name, text);
      if (known.source === source) continue;
      known.source = source;
      if (isMasked) known.text = undefined;
      if (isMeant) known.meant += weight;
      else known.met = Math.max(known.met, weight) + Math.min(known.met, weight) * REPEAT_SHARE;
    }
  }

  /** Records where names are to be found, latest first. `label` says so in words. */
  locate(names: readonly string[], how: keyof typeof LOCATED, id: number, label: string, text: string): void {
    for (const name of names) {
      const known = this.mentionsOf(name, text);
      if (known.home) continue;
      known.home = { id, label };
      known.met += LOCATED[how] * this.recency(id);
    }
  }

  private recency(id: number): number {
    const age = this.last - id;
    return nameFreshness(age) + (age < JUST_NOW ? JUST_NOW_BONUS : 0);
  }

  private mentionsOf(name: string, text: string): Mentions {
    let known = this.names.get(name);
    if (!known) {
      known = { name, meant: 0, met: 0, home: undefined, source: 0, text };
      this.names.set(name, known);
    }
    return known;
  }

  /** Masking is the dearest step, so of all the text that was read only the surroundings of these names are masked. */
  private weightiestNames(): Digest["names"] {
    const weightiest = [...this.names.values()]
      .map(({ name, meant, met, text }) => ({ name, text, weight: (meant + met) * nameValue(name) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_NAMES);
    const unchecked = weightiest.filter(({ text }) => text !== undefined);
    const masked = maskSecrets(unchecked.map(({ text = "", name }) => lineAround(text, name)).join("\n")).split("\n");
    const secrets = new Set(unchecked.filter(({ name }, index) => !masked[index]?.includes(name)));
    return weightiest.filter((found) => !secrets.has(found)).map(({ name, weight }) => [name, weight]);
  }

  toDigest(goal: number | undefined): Digest {
    const names = this.weightiestNames();
    const located = names.flatMap(([name]): Entry | [] => {
      const { id, label } = this.names.get(name)?.home ?? {};
      return id ? { id, kind: "located", by: "tool", text: `${label}: ${name}`, weight: LOCATION_WEIGHT } : [];
    });
    return {
      last: this.last,
      ...(goal !== undefined && { goal }),
      entries: this.entries.concat(located),
      names,
      settled: [...this.settled],
    };
  }
}

function lineAround(text: string, name: string): string {
  const at = text.indexOf(name);
  const before = text.slice(Math.max(0, at - CONTEXT_CHARS), at);
  const after = text.slice(at, at + CONTEXT_CHARS);
  return before.slice(before.lastIndexOf("\n") + 1) + after.split(/\s/, 1)[0];
}
