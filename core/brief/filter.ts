import { maskSecrets } from "../secrets.js";
import { spokenText } from "../transcript/request.js";
import { DECISION, PENDING } from "./cues.js";
import type { Speech, Transcript } from "./normalize.js";
import type { BriefOptions } from "./options.js";
import { excerpt, withoutColour } from "./text.js";

/** Of a longer message, this much is read at each end. */
const SPEECH_EDGE = 200_000;
const BACKGROUND_CHARS = 12_000;
const HARNESS_BLOCK = /<(system-reminder|ide_[a-z_]{1,30}|local-command-[a-z]{1,20})>[\s\S]*?(?:<\/\1>|$)/g;
const SLASH_COMMAND = /<command-name>([^<]{1,100})<\/command-name>(?:[\s\S]{0,200}?<command-args>([^<]{0,4000}))?/;
/** Another compactor's summary: worth reading, but not the user's words. */
const RECAP = /^(?:This session is being continued from|\[CONTEXT (?:COMPACTION|SUMMARY)|\[Summary of messages)/;
/** A brief reaches back over all that the assistant said by about one message for this many tokens of budget. */
const TOKENS_PER_MESSAGE = 30;
/** An older reply is read in full up to the line that crosses this length. */
const OPENING_CHARS = 300;
const STATES_NUMBER = /\d(?<![\w.:-]\d|lines? \d)(?!\. )/;
const CODE_BLOCK = /```[^`]*```/g;
/** Lists, tables, headings and talk about code. */
const DETAIL = /^\s*(?:[-*•|#]|\d+\. )|`/;

export interface Filtered extends Transcript {
  /** What the harness wrote and what is left out of older speech, unmasked. It is never quoted, but the names in it count. */
  readonly background: readonly Speech[];
}

/**
 * Drops what harnesses write in the user's name and the tools that the host wants ignored, and masks secrets in
 * speech. Tool traffic is masked by the stage that picks from it, since most of it is never read.
 */
export function filter({ speeches, uses, last }: Transcript, { tools, maxTokens, focus }: BriefOptions): Filtered {
  // A harness answers a slash command, or a call that loads a skill, with a prompt of its own in the next message.
  const expansions = new Set(uses.flatMap(({ input, result }) => (input.skill && result ? result.id + 1 : [])));
  const kept: Speech[] = [];
  const background: Speech[] = [];
  for (const speech of speeches) {
    let text = excerpt(speech.text, SPEECH_EDGE, SPEECH_EDGE);
    if (speech.by === "assistant" && !focus && last - speech.id > maxTokens / TOKENS_PER_MESSAGE) {
      const [gist, rest] = gistOf(text, speech.isAside);
      if (rest) background.push({ ...speech, text: rest });
      text = gist;
    }
    if (!text) continue;
    const by = speech.by === "user" && RECAP.test(text) ? "assistant" : speech.by;
    if (by === "user") {
      if (text.startsWith("<command-message>")) expansions.add(speech.id + 1);
      text = expansions.has(speech.id) ? "" : typedText(text);
      if (!text) background.push({ ...speech, text: excerpt(speech.text, BACKGROUND_CHARS, 0) });
    }
    text = maskSecrets(withoutColour(text)).trim();
    if (text) kept.push({ id: speech.id, by, text, isAside: speech.isAside });
  }
  return { speeches: kept, background, uses: uses.filter(({ name }) => tools?.[name]?.does !== "ignore"), last };
}

/** Parts what the assistant said long ago into what a brief might still quote, and the rest. */
function gistOf(text: string, isAside: boolean): [gist: string, rest: string] {
  if (isAside) return STATES_NUMBER.test(text) || DECISION.test(text) ? [text, ""] : ["", text];
  const cut = text.indexOf("\n", OPENING_CHARS);
  if (cut < 0) return [text, ""];
  const rest = text.slice(cut);
  const isLasting = (part: string) =>
    /\[[ x]\] /.test(part) ||
    DECISION.test(part) ||
    PENDING.test(part) ||
    (!DETAIL.test(part) && STATES_NUMBER.test(part));
  const paragraphs = rest.replace(CODE_BLOCK, "").split(/\n\r?\n/);
  return [[text.slice(0, cut), ...paragraphs.filter(isLasting)].join("\n\n"), rest];
}

/** What the person typed. A slash command counts if it has arguments or stands for a prompt. */
function typedText(text: string): string {
  const [, command, given = ""] = (text.startsWith("<command-") && SLASH_COMMAND.exec(text)) || [];
  if (command && (given.trim() || text.startsWith("<command-message>"))) return `${command} ${given}`;
  return spokenText(text).replace(HARNESS_BLOCK, "");
}
