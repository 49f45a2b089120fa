import { ASKING, CORRECTION, DONE, FILLER, isQuestion, WITHDRAWAL } from "./cues.js";
import { ASKED, type Entry } from "./digest.js";
import { isNumber, shareIn, stemOf, wordsOf } from "./terms.js";

/** How many of the latest statements a sentence is compared with, which keeps a long conversation linear. */
const REACH = 100;
/** Dates and names: what a correction replaces, as opposed to what it is about. */
const NAMED_VALUE = /(?<=\d\.? )[A-Z][a-zä]+|(?<=[a-z] )[A-Z][a-z]+(?= \d|\.?$)/g;
/** "The quota is 40 nodes": a definite thing, then its value, and little else. Both may be said again with no cue. */
const ASSIGNMENT =
  /^((?:the|our|my|der|die|das|unsere?|meine?) \D{3,80} (?:is|are|on|at|ist|sind|am|um|beträgt) |\D{2,40}[是为為は])[$€£]?\d[\d.,:月日-]*( ?[^\s\d]{0,20})$/i;
const MONTH = /(?<=\d\.?) (?:Jan|Feb|M[aä]r|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])[a-z]{0,6}(?=\.?$)/;
/** A label such as "Remaining:", a value that is denied, and words that say how something stands but not what it is. */
const CUES = new RegExp(`^[a-zä ]{1,20}:|\\b(?:not|nicht) \\d[^,.]{0,20}|${CORRECTION.source}|${DONE.source}`, "gi");
/** A denial, a promise or a condition. */
const NO_REPORT = /n't|'ll|\b(?:not|nicht|will|once|when|if|should|must|needs?|soll|muss)\b/i;

interface Claim {
  readonly entry: Entry;
  readonly topic: readonly string[];
  readonly values: readonly string[];
}

function claimOf(entry: Entry, text: string): Claim {
  const named = wordsOf(text.match(NAMED_VALUE)?.join(" ") ?? "");
  const words = wordsOf(text.replace(CUES, " "));
  const isValue = (word: string) => isNumber(word) || named.includes(word);
  return {
    entry,
    topic: words.filter((word) => !isValue(word)).map(stemOf),
    values: words.filter(isValue),
  };
}

/** What a sentence gives a value to, with the value's unit. A month is part of the value. */
function thingOf(text: string): string | undefined {
  const [, thing, unit = ""] = ASSIGNMENT.exec(text.replace(MONTH, "")) ?? [];
  return thing && thing.toLowerCase() + unit.replace(/[.。!]$/, "");
}

/**
 * Applies later sentences to earlier ones: a correction, or the same sentence with another value, removes the old one,
 * and a report that something is done closes the open point. In doubt both stay, but a point that was reported on is no
 * longer called open.
 */
export function revise(entries: readonly Entry[], goal: number | undefined): Entry[] {
  /** What has become of an entry; false if it is gone. */
  const fates = new Map<Entry, Entry | false>();
  const remove = (entry: Entry) => entry.id !== goal && fates.set(entry, false);
  const stated: Claim[] = [];
  let open: Claim[] = [];
  const assigned = new Map<string, Entry>();
  for (const entry of entries) {
    let { id, by, kind, weight } = entry;
    if (entry.part === undefined || (by === "assistant" && kind === "turn" && open.length === 0)) continue;
    const [text = "", question] = entry.text.split(ASKED);
    if (isQuestion(text)) continue;
    const thing = by === "user" && kind === "fact" && thingOf(text);
    if (thing) {
      const earlier = assigned.get(thing);
      if (earlier && earlier.id < id) remove(earlier);
      assigned.set(thing, entry);
    }
    const corrects = (by === "user" || kind === "fact") && CORRECTION.test(text);
    // Most sentences bear on no open point, which a look for the stems tells more cheaply than their claims do.
    const lower = text.toLowerCase();
    const touched = open.filter(({ topic }) => shareIn(topic, lower) >= 0.25);
    if (kind === "turn" && !corrects && !question && touched.length === 0) continue;
    const claim = claimOf(entry, text);

    // What follows the main statement is often an outlook: "The refund went out. It should arrive on Monday."
    const [main = ""] = text.split(/\. |, which /);
    const reports = kind === "open" || ![NO_REPORT, ASKING, FILLER].some((cue) => cue.test(main));
    for (const point of reports ? touched : []) {
      const earlier = point.entry;
      const overlap = shareIn(point.topic, [...claim.topic, ...claim.values]);
      const isDone = overlap >= 0.6 && kind !== "open" && DONE.test(text);
      // Two words in common will do, except for the user's points: the assistant often just echoes those.
      const isTakenUp = earlier.by !== "user" && overlap * point.topic.length > 1.5;
      if (earlier.id === id || !(isDone || isTakenUp) || point.values.some((value) => !claim.values.includes(value)))
        continue;
      open = open.filter((other) => other !== point);
      weight = Math.max(weight, earlier.weight);
      if (isDone) kind = "done";
      if (open.some((other) => other.entry === earlier)) continue;
      if (isDone) remove(earlier);
      else fates.set(earlier, { ...earlier, kind: "turn", weight: earlier.weight / 2 });
    }
    const earlierOnes = corrects ? stated.slice(-REACH) : [];
    const meant = earlierOnes.filter(({ topic }) => shareIn(claim.topic, topic) === 1);
    for (const earlier of earlierOnes) {
      const overlap = shareIn(earlier.topic, claim.topic);
      if (earlier.entry.id === id || overlap < 0.25 || (earlier.entry.by === "user" && by !== "user")) continue;
      const differs = earlier.values.length > 0 && shareIn(claim.values, earlier.values) < 1 && claim.values.length > 0;
      // "The hotel budget" is not "the flight budget", and "the budget" is either only if there is no other.
      const isRestated = overlap === 1 || (overlap > 0.5 && meant.length === 1 && meant[0] === earlier);
      if (isRestated && differs && earlier.entry.kind !== "rule") remove(earlier.entry);
      // A change to an instruction is printed beside it.
      if (earlier.entry.kind === "rule" && (overlap > 0.5 || WITHDRAWAL.test(text))) kind = "rule";
      else if (kind === "turn") kind = "fact";
      weight = Math.max(weight, earlier.entry.weight);
    }
    fates.set(entry, { ...entry, kind, weight });
    // Each item of a list is a point of its own.
    if (kind === "open") open = [...open.slice(-REACH), ...text.split("; ").map((item) => claimOf(entry, item))];
    else if (kind !== "turn") stated.push(claim);
    if (question) stated.push({ ...claimOf(entry, question), values: claim.values });
  }
  return entries.map((entry) => fates.get(entry) ?? entry).filter((fate) => fate !== false);
}
