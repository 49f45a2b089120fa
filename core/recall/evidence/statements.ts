import { characterEdge } from "../../transcript/slice-text.js";
import { type Source, spanOf, type VerifiedSpan } from "./verified-span.js";
import { cue } from "./words.js";

/** A sentence, or a line of a list or of tool output. */
export interface Statement extends VerifiedSpan {
  /** Who speaks, in a message that starts with a name: `Ada: …`. */
  readonly speaker: string | undefined;
}

export const kinds = [
  "fact",
  "event",
  "preference",
  "recommendation",
  "commitment",
  "action",
  "status",
  "quotation",
] as const;
export type Kind = (typeof kinds)[number];

const MOST_CHARS = 400;
/** Of a longer message, only so much is read, around the place that a search found. */
const READ_CHARS = 20_000;
const SPEAKER = /^(\p{Lu}[\p{L}.'-]{1,24}(?: \p{Lu}[\p{L}.'-]{1,24}){0,2}): /u;
// A full stop after an initial, an abbreviation or an ordinal ("3. März") ends nothing.
const END =
  /\n|[。！？]|[.!?](?<!(?:^|[ .(\n])(?:[A-Za-z]|vs|etc|ca|bzw|Nr|Dr|Mrs?|Ms|St)\.)(?!(?<=\b\d\d?\.) (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez))["')]?(?= )/g;

/** What a message asserts: its sentences, without the questions. */
export function statementsOf(source: Source, near = 0): Statement[] {
  const offset = Math.max(0, Math.min(near - READ_CHARS / 2, source.original.length - READ_CHARS));
  const text = source.original.slice(offset, offset + READ_CHARS);
  const speaker = source.role === "tool" ? undefined : SPEAKER.exec(source.original.slice(0, 80))?.[1];
  const statements: Statement[] = [];
  let start = 0;
  for (const stop of [...Array.from(text.matchAll(END), (end) => end.index + end[0].length), text.length]) {
    while (start < stop) {
      const end = stop - start > MOST_CHARS ? cutAfter(text, start) : stop;
      const piece = text.slice(start, end);
      const from = offset + end - piece.trimStart().length;
      const sentence = piece.trim();
      if (/[\p{L}\d]/u.test(sentence) && !/[?？]["')]?$/.test(sentence))
        statements.push({ ...spanOf(source, { start: from, end: from + sentence.length }), speaker });
      start = end;
    }
  }
  return statements;
}

function cutAfter(text: string, start: number): number {
  const part = text.slice(start, start + MOST_CHARS);
  const gap = [", ", " "].map((mark) => part.lastIndexOf(mark)).find((at) => at > MOST_CHARS / 2);
  return characterEdge(text, start + (gap === undefined ? MOST_CHARS : gap + 1));
}

/** The first that fits. */
const CUES: readonly (readonly [Kind, RegExp])[] = [
  ["quotation", /(?:said|says|wrote|sagte?|schrieb)[:,]? ["“„]/i],
  ["recommendation", cue("recommend\\p{L}*|suggest\\p{L}*|advise|you should|empfehle|empfiehlt|schlage|solltest")],
  [
    "preference",
    cue(
      "prefer\\p{L}*|favou?rite|(?:i|we) (?:really |don't |do not )?(?:like|love|hate|enjoy|dislike)|likes|loves|hates|rather|lieber|am liebsten|lieblings\\p{L}*|bevorzug\\p{L}*|mag",
    ),
  ],
  [
    "commitment",
    cue(
      "(?:i|we)(?: will|['’]ll)|going to|gonna|promise\\p{L}?|plan(?:s|ning)? (?:to|on)|ich werde|wir werden|verspreche",
    ),
  ],
  [
    "status",
    cue(
      "(?:is|are|am|ist|sind) (?:now|still|done|finished|ready|blocked|open|pending|down|jetzt|noch|fertig|erledigt|offen)|currently|no longer|not yet|derzeit|nicht mehr|noch nicht",
    ),
  ],
  [
    "event",
    cue(
      "yesterday|ago|last (?:night|week\\p{L}*|month|year|\\p{L}+day)|happened|went|gestern|vorgestern|letzte\\p{L}?",
    ),
  ],
  [
    "action",
    cue(
      "(?:i|we)(?: have|['’]ve)? (?:just |also |already )?(?:\\p{L}{2,}[^e ]ed|sent|bought|paid|wrote|made|built|ran|took)|habe\\p{L}? (?:\\S+ ){0,8}ge\\p{L}{2,}(?:t|en)",
    ),
  ],
];

/** Goes by English and German cue words. */
export const kindOf = ({ reading }: VerifiedSpan): Kind =>
  CUES.find(([, words]) => words.test(reading.text))?.[0] ?? "fact";

const FIRST_PERSON = cue("i|my|me|mine|we|our|ich|mein\\p{L}{0,2}|mir|mich|wir|unser\\p{L}{0,2}");

export const isAboutSpeaker = ({ reading }: VerifiedSpan): boolean => FIRST_PERSON.test(reading.text);
