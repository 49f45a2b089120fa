import { CORRECTION, DONE, isQuestion, PENDING } from "./cues.js";
import { ASKED, type Entry } from "./digest.js";
import { isNumber, wordsOf } from "./terms.js";

/** How many of the latest statements a sentence is compared with, which keeps a long conversation linear. */
const REACH = 100;
/** Dates and names: what a correction replaces, as opposed to what it is about. */
const NAMED_VALUE = /(?<=\d\.? )[A-Z][a-zä]+|(?<=[a-z] )[A-Z][a-z]+(?= \d|\.?$)/g;
/** "The quota is 40 nodes": a definite thing, then its value, and little else. Both may be said again with no cue. */
const ASSIGNMENT =
  /^((?:the|our|my|der|die|das|unsere?|meine?) \D{3,80} (?:is|are|on|at|ist|sind|am|um|beträgt) |\D{2,40}[是为為は])[$€£]?\d[\d.,:月日-]*( ?[^\s\d]{0,20})$/i;
const MONTH = /(?<=\d\.?) (?:Jan|Feb|M[aä]r|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])[a-z]{0,6}(?=\.?$)/;
const CUES = new RegExp(`${CORRECTION.source}|${PENDING.source}|${DONE.source}`, "gi");

interface Claim {
  readonly entry: Entry;
  readonly topic: readonly string[];
  readonly values: readonly string[];
}

function claimOf(entry: Entry): Claim {
  const named = wordsOf(entry.text.match(NAMED_VALUE)?.join(" ") ?? "");
  const words = wordsOf(entry.text.replace(CUES, " "));
  const isValue = (word: string) => isNumber(word) || named.includes(word);
  return { entry, topic: words.filter((word) => !isValue(word)), values: words.filter(isValue) };
}

/** What a sentence gives a value to, with the value's unit. A month is part of the value. */
function thingOf(text: string): string | undefined {
  const [, thing, unit = ""] = ASSIGNMENT.exec(text.replace(MONTH, "")) ?? [];
  return thing && thing.toLowerCase() + unit.replace(/[.。!]$/, "");
}

const shareIn = (words: readonly string[], others: readonly string[]): number =>
  words.filter((word) => others.includes(word)).length / Math.max(1, words.length);

/**
 * Applies later sentences to earlier ones: a correction, or the same sentence with another value, removes the old one, and a
 * report that something is done closes the open point. In doubt both stay, and the later one gets the earlier's weight.
 */
export function revise(entries: readonly Entry[], goal: number | undefined): Entry[] {
  const removed = new Set<Entry>();
  const stated: Claim[] = [];
  const open: Claim[] = [];
  const answers: Claim[] = [];
  const assigned = new Map<string, Entry>();
  const revised = entries.map((entry): Entry => {
    const { by, kind } = entry;
    if (entry.part === undefined || (by === "assistant" && kind === "turn" && open.length === 0)) return entry;
    const [text = "", question] = entry.text.split(ASKED, 2);
    if (isQuestion(text)) return entry;
    const thing = by === "user" && kind === "fact" && thingOf(text);
    if (thing) {
      const earlier = assigned.get(thing);
      if (earlier && earlier.id < entry.id && earlier.id !== goal) removed.add(earlier);
      assigned.set(thing, entry);
    }
    const corrects = (by === "user" || kind === "fact") && CORRECTION.test(text);
    if (corrects && by === "user")
      for (const answer of answersChangedBy(text, answers.slice(-REACH))) removed.add(answer);
    if (question && by === "user" && kind !== "rule")
      answers.push({ entry, topic: wordsOf(question), values: wordsOf(text) });
    const closes =
      open.length > 0 && kind !== "open" && DONE.test(text) && !/n't|\b(?:not|nicht|will|once|when|if)\b/i.test(text);
    if (!corrects && !closes && kind === "turn") return entry;

    const claim = claimOf(entry);
    const candidates = (claims: readonly Claim[]) =>
      claims.slice(-REACH).filter((earlier) => earlier.entry.id < entry.id && !removed.has(earlier.entry));
    const closed = closes ? candidates(open).findLast((earlier) => isClosedBy(earlier, claim)) : undefined;
    if (closed) {
      if (closed.entry.id !== goal) removed.add(closed.entry);
      return { ...entry, kind: "done", weight: Math.max(entry.weight, closed.entry.weight) };
    }
    let result = entry;
    for (const earlier of corrects ? candidates(stated) : []) {
      const overlap = shareIn(earlier.topic, claim.topic);
      if (overlap < 0.25 || (earlier.entry.by === "user" && by !== "user")) continue;
      const differs = earlier.values.length > 0 && shareIn(claim.values, earlier.values) < 1 && claim.values.length > 0;
      if (overlap > 0.5 && differs && earlier.entry.kind === "fact" && earlier.entry.id !== goal)
        removed.add(earlier.entry);
      result = {
        ...result,
        // A change to an instruction is printed beside it.
        kind: earlier.entry.kind === "rule" && overlap > 0.5 ? "rule" : result.kind === "turn" ? "fact" : result.kind,
        weight: Math.max(result.weight, earlier.entry.weight),
      };
    }
    if (result.kind !== "turn") (kind === "open" ? open : stated).push({ ...claim, entry: result });
    return result;
  });
  return revised.filter((entry, index) => !removed.has(entry) && !removed.has(entries[index] ?? entry));
}

/** The answers whose question a correction takes up in full, to answer it otherwise. */
function answersChangedBy(correction: string, answers: readonly Claim[]): Entry[] {
  const words = wordsOf(correction);
  const isChanged = ({ topic, values }: Claim) => shareIn(topic, words) === 1 && shareIn(values, words) < 1;
  return answers.filter(isChanged).map(({ entry }) => entry);
}

const isClosedBy = (point: Claim, report: Claim): boolean =>
  shareIn(point.topic, report.topic) >= 0.6 && point.values.every((value) => report.values.includes(value));
