import { characterEdge } from "../../transcript/slice-text.js";
import { isQuestion, PLEASANTRY, POINTS_BACK } from "../cues.js";
import { oneLine } from "../text.js";

export interface Sentence {
  readonly text: string;
  /** From a code block, or a log or source text that was pasted. */
  readonly isCode: boolean;
  /** Somebody else's words, which the message sets off with `>` or `"""`. The text is in quotation marks. */
  readonly isQuoted: boolean;
  /** An item of a list, parted from what introduced it. */
  readonly leans: boolean;
}

const MOST_CHARS = 320;
/** Items of a list are joined up to this length, since "Price: $80" says nothing alone. */
const RUN_CHARS = 280;
/** Nested items describe one thing, and are worth little apart. */
const NESTED_RUN_CHARS = 480;
/** Two sentences that belong together are kept as one up to this length. */
const PAIR_CHARS = 240;
const SHORT_ITEM = 48;
/** The start of pasted code or data tells what it is. */
const MOST_CODE_LINES = 30;
const SHORT_BLOCK = 160;
// A full stop after an initial, an abbreviation, an ordinal ("3. März") or two others ends nothing.
const SENTENCE_END =
  /[.!?](?<!(?:^|[ .(])(?:[A-Za-z.]|\d{1,2}|vs|etc|approx|ca|bzw|zzgl|inkl|ggf|evtl|[A-ZÄÖÜ][a-zäöüß]{0,20}(?:nr|str)|Nr|Str|Dr|Prof|Mrs?|Ms|St|Apt)\.)["')]? +|[。！？]/g;
const FENCE = /^\s*```[\w+-]*\s*$/;
const BLOCK = /```[\w+-]{0,20}\r?\n([^`]*)```/g;
/** A line break that an editor or a terminal put in the middle of a sentence. */
const SOFT_BREAK = /\n(?<=[^\n]{60}[a-z,]\r?\n) {0,8}(?=[a-z]+ )/g;
const MARKER = /^(?:#{1,6} |[-*•>] )+/;
/** Markdown's emphasis, but not `2**10`, `**kwargs` or a glob. */
const BOLD = /(?<![\w/*])\*\*(?![\s/*])([^*]{1,400})(?<![\s/])\*\*/g;
const BLOB = /\b[A-Za-z\d+]{20}[A-Za-z\d+/]{100}[A-Za-z\d+/=]*/g;
const NO_CONTENT = /^(?:[-=_*|:+─ ]+|<\/?[\w-]+>)$/;
const DATA_LINE = /^\s{0,40}(?:"[^"]{1,80}": |[{}[\]],?\s?$)/;
const CODE_LIKE =
  /[{};]$|^[{}[\]$<@+]\S* ?.*[^.。]$|^['"]?\/.*\.(?:png|jpe?g)['"]?$|^at |^File "|\w\(.*\) ?[{:]$| :?= |^\d+[→:|]|^\/\//;

/** A short block becomes part of the sentence that leads to it. Where its lines end still shows. */
const inline = (block: string, code: string): string =>
  code.length <= SHORT_BLOCK ? `\`${oneLine(code.trim().replace(/\n\s*/g, " ⏎ "))}\`` : block;

const endsInColon = (text: string): boolean => text.endsWith(":") || text.endsWith("：");

/**
 * Cuts a message into lines of at most a few hundred characters that can each be read alone, and leaves out
 * pleasantries. A short code block counts as a sentence; longer code and data only with `keepsCode`.
 */
export function sentencesOf(text: string, keepsCode: boolean): Sentence[] {
  const sentences: Sentence[] = [];
  let isFenced = false;
  let isInQuotation = false;
  let codeLeft = keepsCode ? MOST_CODE_LINES : 0;

  /** A heading or a lead-in, and the short items that have followed it. */
  let run = "";
  let leans = false;
  const flush = () => {
    if (run) sentences.push({ text: run, isCode: false, isQuoted: false, leans });
    run = "";
  };

  for (const raw of text.replace(BLOCK, inline).replace(SOFT_BREAK, " ").split("\n")) {
    if (FENCE.test(raw)) {
      isFenced = !isFenced;
      continue;
    }
    if (!isFenced && raw.trim() === '"""') {
      isInQuotation = !isInQuotation;
      continue;
    }
    const isData = isFenced || DATA_LINE.test(raw);
    if (!raw || (isData && codeLeft <= 0)) continue;
    const marked = oneLine(raw.length > MOST_CHARS ? raw.replace(BLOB, "[data]") : raw);
    if (!marked || (marked.length <= MOST_CHARS && NO_CONTENT.test(marked))) continue;
    const line = isFenced ? marked : marked.replace(MARKER, "").replace(BOLD, "$1");
    const isCheckbox = /^\[[ xX]\] /.test(line);
    if (isCheckbox || isData || (line.length <= MOST_CHARS && CODE_LIKE.test(line))) {
      flush();
      if (isCheckbox || codeLeft-- > 0)
        for (const piece of wrap(line))
          sentences.push({ text: piece, isCode: !isCheckbox, isQuoted: false, leans: false });
      continue;
    }
    if (isInQuotation || marked.startsWith("> ")) {
      flush();
      for (const piece of split(line))
        sentences.push({ text: `"${piece.replaceAll('"', "'")}"`, isCode: false, isQuoted: true, leans: false });
      continue;
    }
    const isHeading = marked.startsWith("#");
    const isItem = !isHeading && /^(?:[-*•] |\d+[.)] )/.test(marked);
    const isNested = /^\s/.test(raw);
    const pieces = split(line);
    for (const [index, piece] of pieces.entries()) {
      const leadsIn = index === pieces.length - 1 && (isHeading || endsInColon(piece));
      const isShortItem = isItem && pieces.length === 1 && piece.length <= SHORT_ITEM;
      const followsLeadIn = endsInColon(run) && (run.length <= SHORT_ITEM * 2 || isItem);
      const joins =
        index === 0 &&
        !isHeading &&
        !line.startsWith("|") &&
        (followsLeadIn || (isShortItem && !(leadsIn && !isNested)));
      if (!joins || run.length + piece.length > (isShortItem ? (isNested ? NESTED_RUN_CHARS : RUN_CHARS) : MOST_CHARS))
        flush();
      if (!run) leans = isItem && (isNested || isShortItem);
      run += `${run ? (/[:：,.。]$/.test(run) ? " " : "; ") : ""}${piece}${isHeading && !/[:：.?!]$/.test(piece) ? ":" : ""}`;
      if (!isShortItem && !(leadsIn && piece.length <= SHORT_ITEM * 2)) flush();
    }
  }
  flush();
  return sentences;
}

function split(line: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < line.length; ) {
    SENTENCE_END.lastIndex = start;
    const end = SENTENCE_END.test(line) ? SENTENCE_END.lastIndex : line.length;
    const sentence = line.slice(start, end).trimEnd();
    const before = pieces.at(-1);
    start = end;
    if (PLEASANTRY.test(sentence)) continue;
    const belongs = before && before.length + sentence.length < PAIR_CHARS && continues(before, sentence);
    if (belongs) pieces[pieces.length - 1] = `${before} ${sentence}`;
    else wrap(sentence, pieces);
  }
  return pieces;
}

/** Whether `sentence` refers to the one before, or that ended inside inline code, a quotation or "max. 500". */
const continues = (before: string, sentence: string): boolean =>
  (/^\d+(?![\d.)])/.test(sentence) && /\b[A-Za-z]{2,4}\.$/.test(before)) ||
  (POINTS_BACK.test(sentence) && !isQuestion(before)) ||
  (/^[a-z"'-]/.test(sentence) && isInside("`", before)) ||
  (sentence.includes('"') && isInside('"', before));

const isInside = (mark: string, text: string): boolean => text.includes(mark) && text.split(mark).length % 2 === 0;

/** Breaks an overlong sentence at a clause, or failing that at a space. */
function wrap(sentence: string, pieces: string[] = []): string[] {
  let start = 0;
  while (sentence.length - start > MOST_CHARS) {
    const window = sentence.slice(start + MOST_CHARS / 2, start + MOST_CHARS);
    const clause = Math.max(...[", ", "; ", "，", "、"].map((mark) => window.lastIndexOf(mark)));
    const gap = clause >= 0 ? clause : window.lastIndexOf(" ");
    const end = characterEdge(sentence, start + (gap >= 0 ? MOST_CHARS / 2 + gap + 1 : MOST_CHARS));
    pieces.push(sentence.slice(start, end).trim());
    start = end;
  }
  if (start < sentence.length) pieces.push(sentence.slice(start).trim());
  return pieces;
}
