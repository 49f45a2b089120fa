import { maskSecrets } from "../secrets.js";
import { spokenText } from "../transcript/request.js";
import type { Speech, Transcript } from "./normalize.js";
import type { BriefOptions } from "./options.js";
import { excerpt, shorten, withoutColour } from "./text.js";

/** Of a longer message, this much is read at each end. */
const SPEECH_EDGE = 200_000;
const BACKGROUND_CHARS = 12_000;
const HARNESS_BLOCK = /<(system-reminder|ide_[a-z_]{1,30}|local-command-[a-z]{1,20})>[\s\S]*?(?:<\/\1>|$)/g;
const SLASH_COMMAND = /<command-name>([^<]{1,100})<\/command-name>[\s\S]{0,200}?<command-args>([^<]{1,4000})</;
/** Another compactor's summary: worth reading, but not the user's words. */
const RECAP = /^(?:This session is being continued from|\[CONTEXT (?:COMPACTION|SUMMARY)|\[Summary of messages)/;
const BLOB = /\b[A-Za-z\d+]{20}[A-Za-z\d+/]{100}[A-Za-z\d+/=]*/g;

export interface Filtered extends Transcript {
  /** What the harness wrote, unmasked. It is never quoted, but the names in it count. */
  readonly background: readonly Speech[];
}

/**
 * Drops what harnesses write in the user's name and the tools that the host wants ignored, and masks secrets in
 * speech. Tool traffic is masked by the stage that picks from it, since most of it is never read.
 */
export function filter({ speeches, uses, last }: Transcript, { tools }: BriefOptions): Filtered {
  // A harness answers a slash command, or a call that loads a skill, with a prompt of its own in the next message.
  // Its first line says what it is for.
  const expansions = new Set(uses.flatMap(({ input, result }) => (input.skill && result ? result.id + 1 : [])));
  const kept: Speech[] = [];
  const background: Speech[] = [];
  for (const speech of speeches) {
    let text = excerpt(speech.text, SPEECH_EDGE, SPEECH_EDGE);
    let { by, isAside } = speech;
    if (by === "user" && RECAP.test(text)) by = "assistant";
    else if (by === "user") {
      const command = text.startsWith("<command-") ? SLASH_COMMAND.exec(text) : null;
      if (text.startsWith("<command-message>")) expansions.add(speech.id + 1);
      text = command?.[2]?.trim() ? `${command[1]} ${command[2]}` : spokenText(text).replace(HARNESS_BLOCK, "");
      isAside = expansions.has(speech.id);
      if (isAside || !text) background.push({ ...speech, text: excerpt(speech.text, BACKGROUND_CHARS, 0) });
      if (isAside) text = shorten(text.trim().split("\n", 1)[0] ?? "", 200);
    }
    text = maskSecrets(withoutColour(text)).replace(BLOB, "[data]").trim();
    if (text) kept.push({ id: speech.id, by, text, isAside });
  }
  return { speeches: kept, background, uses: uses.filter(({ name }) => tools?.[name]?.does !== "ignore"), last };
}
