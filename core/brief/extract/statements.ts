import { CORRECTION, DECISION, FILLER, isQuestion, PENDING, RULE } from "../cues.js";
import type { Entry, Kind } from "../digest.js";
import type { Speech } from "../normalize.js";
import { isIdeographic, wordsOf } from "../terms.js";
import { quote } from "../text.js";
import type { Findings } from "./findings.js";
import { addStep } from "./plan.js";
import { type Sentence, sentencesOf } from "./sentences.js";

/** A user's message beyond this length is mostly pasted. */
const TYPED_CHARS = 1_500;
/** A user's message up to this length may mean nothing without the question it answers. */
const ANSWER_CHARS = 30;

// Amounts, dates, versions and ids, but not list numbers or places in source code; then addresses.
const VALUE =
  /(?<![\w.:#~–]|[Ll]ines? |\d-)\d(?:\d|[.,:]\d|(?! ?[.):])(?= ?[^\s\d]))| \d\d?\. [A-Z]|[A-Z]\d\d|[〇零一二三四五六七八九]{3}|\w@\w|https?:\/\/|[一二三四五六七八九十两][十百千万月日号個个次回]/;
const PROPER_NAME = /[a-z,] [A-Z][a-z]{2}/;
const CODE_MARKS = /[`_(){}<>=|\\/✅❌✓→]/g;
const LOG_LINE = /^(?:fatal|error|warning|panic|hint): /;
const ASKING =
  /\b(?:please|can (?:you|we)|could (?:you|we)|let'?s|i (?:want|need)|bitte|kannst)\b|[请請帮幫]|ください/i;

/** A word, with the number of times it was said. */
interface Word {
  uses: number;
  /** Pairs of ideographs overlap, so each counts for less than a word. */
  readonly share: number;
}

interface Worded extends Sentence {
  readonly part: number;
  readonly words: readonly Word[];
}

/** The assistant's code can be read in the files, and its way from one call to the next is told by the calls. */
const isIdle = ({ by, isAside }: Speech, { text, isCode }: Sentence): boolean =>
  by === "assistant" && (isCode ? isAside : isAside && text.length < 100 && FILLER.test(text) && !/\d/.test(text));

/** Adds the sentences of all speech, weighted by speaker, by how rare their words are and by the values they state. */
export function addStatements(speeches: readonly Speech[], findings: Findings): void {
  const vocabulary = new Map<string, Word>();
  const count = (text: string): Word => {
    let word = vocabulary.get(text);
    if (!word) {
      word = { uses: 0, share: isIdeographic(text) ? 0.6 : 1 };
      vocabulary.set(text, word);
    }
    word.uses++;
    return word;
  };
  const split = speeches.map((speech) => ({
    speech,
    sentences: sentencesOf(speech.text, speech.by === "user").map((sentence, part): Worded => {
      const { text, isCode } = sentence;
      return { text, isCode, part, words: isIdle(speech, sentence) ? [] : wordsOf(text).map(count) };
    }),
  }));

  let question: string | undefined;
  for (const { speech, sentences } of split) {
    const isPasted = speech.by === "user" && speech.text.length > TYPED_CHARS;
    findings.mention(speech.text, isPasted ? "pasted" : speech.by, speech.id, { isMasked: true });
    const isAnswer = speech.by === "user" && speech.text.length <= ANSWER_CHARS && !isQuestion(speech.text);
    const entries = entriesOf(speech, sentences, findings);
    if (isAnswer && question && entries.every(({ kind }) => kind === "turn" || kind === "fact")) {
      const text = `${sentences.map((sentence) => sentence.text).join(" ")} [asked: ${quote(question, 140)}]`;
      findings.add({ id: speech.id, part: 0, kind: "turn", by: "user", text, weight: 30 + (entries[0]?.weight ?? 0) });
    } else for (const entry of entries) findings.add(entry);
    const asks = speech.by === "assistant" && !speech.isAside;
    question = asks ? sentences.slice(-2).findLast(({ text }) => isQuestion(text))?.text : undefined;
  }
}

function entriesOf(speech: Speech, sentences: readonly Worded[], findings: Findings): Entry[] {
  const { id, by } = speech;
  const voice = by === "user" ? 4 : speech.isAside ? 0.8 : 2;
  const scored: { part: number; kind: Kind; text: string; worth: number }[] = [];
  let hasOpened = false;
  for (const { part, text, isCode, words } of sentences) {
    const box = /^\[([ xX])\] /.exec(text);
    if (box) addStep(findings, id, by, text.slice(4), box[1] !== " ");
    if (box || words.length === 0) continue;
    const statesValue = !isCode && VALUE.test(text);
    const kind = isCode ? "turn" : kindOf(text, speech, statesValue && words.length >= 3);
    let worth = substance(words) * (statesValue ? 2 : PROPER_NAME.test(text) ? 1.2 : 1);
    if (isCode) worth *= 0.15;
    else if (kind !== "turn") worth *= 1.5;
    else if ((by === "assistant" || speech.text.length > TYPED_CHARS) && (FILLER.test(text) || /[:：?？]$/.test(text)))
      worth *= 0.3;
    // Plain statements are lost for good; talk about code can be read again in the code.
    worth /= 1 + (text.match(CODE_MARKS)?.length ?? 0) / (by === "user" ? 12 : 8);
    // A message opens with its point, and a question is of little use without the answer.
    const opens: boolean = !hasOpened && words.length >= 3;
    hasOpened ||= opens;
    if (opens) worth *= by === "assistant" && !speech.isAside ? 2 : 1.3;
    if (by === "user" && isQuestion(text)) worth *= 0.7;
    scored.push({ part, kind, text, worth });
  }
  // Each further sentence of a message adds less, so the one that stands out of a long text is worth as much as a short text.
  return scored
    .sort((a, b) => b.worth - a.worth)
    .map(({ part, kind, text, worth }, rank) => ({
      id,
      part,
      kind,
      by,
      text,
      weight: (voice * worth) / (1 + rank / 4),
    }));
}

/** How much a sentence says that no other does. It levels off, so that length alone wins nothing. */
function substance(words: readonly Word[]): number {
  let rarity = 0;
  let count = 0;
  for (const { share, uses } of words) {
    rarity += share / Math.sqrt(uses);
    count += share;
  }
  return (Math.min(count, 5) + Math.min(count, 12)) * (0.2 + rarity / count) * Math.min(1, count / 3);
}

function kindOf(text: string, { by, isAside, text: whole }: Speech, statesValue: boolean): Kind {
  if (isQuestion(text) || /[:：]$/.test(text) || LOG_LINE.test(text)) return "turn";
  if (by === "user" && RULE.test(text)) return "rule";
  if (!isAside && PENDING.test(text)) return "open";
  if (DECISION.test(text) && !(by === "assistant" && FILLER.test(text) && !statesValue)) return "fact";
  if (by === "assistant" || !statesValue) return "turn";
  return CORRECTION.test(text) || (whole.length <= TYPED_CHARS && !ASKING.test(text)) ? "fact" : "turn";
}
