import {
  ASKING,
  CORRECTION,
  DECISION,
  ERRATUM,
  FILLER,
  FINDING,
  isQuestion,
  PENDING,
  RULE,
  WITHDRAWAL,
  YES_OR_NO,
} from "../cues.js";
import { ASKED, type Entry, type Kind, QUESTION, REPLY } from "../digest.js";
import type { Speech } from "../normalize.js";
import { isIdeographic, wordsOf } from "../terms.js";
import { quote } from "../text.js";
import type { Findings } from "./findings.js";
import { addStep } from "./plan.js";
import { type Sentence, sentencesOf } from "./sentences.js";

/** A user's message beyond this length is mostly pasted. */
const TYPED_CHARS = 1_500;
/** A user's sentence up to this length may mean nothing without the question it answers. */
const ANSWER_CHARS = 30;
const WEIGHT = { answer: 30, askedValue: 120, question: 40 };

// Amounts, dates, versions and ids, but not list numbers or places in source code; then addresses.
const VALUE =
  /(?<![\w.:#~–]|[Ll]ines? |\d-)\d(?:\d|[.,:]\d|(?! ?[.):])(?= ?[^\s\d]))| \d\d?\. [A-Z]|[A-Z_]\d\d|[〇零一二三四五六七八九]{3}|\w@\w|https?:\/\/|[一二三四五六七八九十两][十百千万月日号個个次回]/;
const PROPER_NAME = /[a-z,] [A-Z][a-z]{2}/;
const CODE_MARKS = /[`_(){}<>=|\\/✅❌✓→]/g;
const CONSENT = /^(?:yes|yeah|yep|ja)\b|^(?:是的|好的|はい)/i;
const QUOTATION = /["“„「][^"“”」]{12,}["“”」]/g;
const LOG_LINE = /^(?:fatal|error|warning|panic|hint): /;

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

/** The assistant's way from one call to the next is told by the calls. Only its latest move is news. */
const isIdle = ({ isAside }: Speech, text: string): boolean =>
  isAside && text.length < 100 && (text.endsWith(":") || FILLER.test(text)) && !/\d/.test(text);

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
      const { text, isCode, isQuoted, leans } = sentence;
      return {
        text,
        isCode,
        isQuoted,
        leans,
        part,
        words: speech !== speeches.at(-1) && isIdle(speech, text) ? [] : wordsOf(text).map(count),
      };
    }),
  }));

  let question: Worded | undefined;
  for (const [index, { speech, sentences }] of split.entries()) {
    const { id, by, text, isAside } = speech;
    findings.mention(text, by === "user" && text.length > TYPED_CHARS ? "pasted" : by, id, { isMasked: true });
    const entries = entriesOf(speech, sentences, chatFactor(speeches, index), findings);
    const asked = question;
    question =
      by === "assistant" && !isAside ? sentences.slice(-2).findLast(({ text }) => isQuestion(text)) : undefined;
    // A question is open until somebody speaks again. After that it is only of use beside its answer.
    const subject = findings.settle(QUESTION, id);
    if (question)
      findings.add({
        id,
        part: question.part,
        kind: "open",
        by,
        text: question.text,
        weight: WEIGHT.question,
        subjects: [subject],
      });
    if (by === "assistant" && !isAside) findings.settle(REPLY, id);

    const [first] = sentences;
    const answer = by === "user" && asked && first && answerOf(id, first.text, asked.text, entries);
    if (answer) findings.add(answer);
    for (const entry of entries) if (entry.part !== (answer ? 0 : question?.part)) findings.add(entry);
  }
}

/**
 * What it does to a message's weight that it was met with words alone. Whatever the user said then has left no other
 * trace, while a question that the assistant answered offhand can be answered again.
 */
function chatFactor(speeches: readonly Speech[], index: number): number {
  const [request, reply] = speeches.slice(speeches[index]?.by === "user" ? index : index - 1, index + 2);
  if (request?.by !== "user" || reply?.id !== request.id + 1 || reply.isAside) return 1;
  return request === speeches[index] ? 2 : isQuestion(request.text) ? 0.5 : 1;
}

/** The opening of a user's message together with the question before it, if it reads as the answer. */
function answerOf(id: number, opening: string, question: string, entries: readonly Entry[]): Entry | undefined {
  if (isQuestion(opening) || (opening.length > ANSWER_CHARS && !YES_OR_NO.test(opening))) return undefined;
  const { kind: filed = "turn", weight = 0 } = entries.find(({ part }) => part === 0) ?? {};
  // Consent is to one step, which may yet fail. A value that was asked for holds.
  const kind = filed === "rule" ? filed : CONSENT.test(opening) ? "turn" : VALUE.test(opening) ? "fact" : filed;
  const text = `${opening}${ASKED}${quote(question, 140)}]`;
  return {
    id,
    part: 0,
    kind,
    by: "user",
    text,
    weight: weight + (kind === "fact" ? WEIGHT.askedValue : WEIGHT.answer),
  };
}

function entriesOf(speech: Speech, sentences: readonly Worded[], inChat: number, findings: Findings): Entry[] {
  const { id, by } = speech;
  const isTyped = by === "user" && speech.text.length <= TYPED_CHARS;
  const voice = by === "user" ? 4 : speech.isAside ? 0.8 : 2;
  const scored: { part: number; kind: Kind; text: string; worth: number }[] = [];
  let hasOpened = false;
  for (const { part, text, isCode, isQuoted, leans, words } of sentences) {
    const box = /^\[([ xX])\] /.exec(text);
    if (box) addStep(findings, id, by, text.slice(4), box[1] !== " ");
    if (box || words.length === 0) continue;
    const statesValue = !isCode && VALUE.test(text);
    const kind = isCode || isQuoted ? "turn" : kindOf(text, speech, statesValue && words.length >= 3);
    let worth = substance(words) * (statesValue ? 2 : PROPER_NAME.test(text) ? 1.2 : 1);
    if (isCode) worth *= 0.15;
    else if (kind !== "turn") worth *= kind === "open" || (kind === "rule" && isTyped) ? 3 : 1.5;
    else if (!isTyped && (FILLER.test(text) || /[:：?？]$/.test(text))) worth *= 0.3;
    else if (by === "assistant" && FINDING.test(text)) worth *= 1.5;
    if (by === "user" ? !isQuestion(text) : kind === "turn") worth *= inChat;
    if (leans && by === "assistant" && kind === "turn") worth *= 0.4;
    // Plain statements are lost for good; talk about code can be read again in the code.
    worth /= 1 + (text.match(CODE_MARKS)?.length ?? 0) / (by === "user" ? 12 : 8);
    // A long message or a reply opens with its point, and a question is of little use without the answer.
    const opens: boolean = !hasOpened && words.length * (words[0]?.share ?? 1) >= 3;
    hasOpened ||= opens;
    if (opens && !isTyped) worth *= by === "assistant" && !speech.isAside ? 2 : 1.3;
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
      weight: (voice * worth) / (1 + rank / (isTyped ? 12 : 4)),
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
  if (ERRATUM.test(text)) return "fact";
  if (by === "user" && RULE.test(text.replace(QUOTATION, ""))) return "rule";
  if (by === "user" && WITHDRAWAL.test(text)) return "fact";
  if (!isAside && PENDING.test(text) && wordsOf(text).length > 1) return "open";
  if (DECISION.test(text) && !(by === "assistant" && FILLER.test(text) && !statesValue)) return "fact";
  if (by === "assistant" || !statesValue) return "turn";
  return CORRECTION.test(text) || (whole.length <= TYPED_CHARS && !ASKING.test(text)) ? "fact" : "turn";
}
