import { type Message, partsOf } from "./message.js";

const HARNESS_TAG =
  /^<(system-reminder|command-(?:name|message|args)|local-command-[a-z]+|bash-(?:input|stdout|stderr)|task-notification|environment_context|user_instructions|turn_aborted|ide_[a-z_]+)>/;
const HARNESS_OPENING =
  /^(?:\[Request interrupted|Base directory for this skill|Tool loaded\.|Caveat: The messages below|# AGENTS\.md instructions|\[CONTEXT (?:COMPACTION|SUMMARY))/;

/** A user text without the blocks that agent harnesses put in front of it; empty if no person wrote any of it. */
export function spokenText(text: string): string {
  let rest = text.trimStart();
  for (let tag = HARNESS_TAG.exec(rest); tag; tag = HARNESS_TAG.exec(rest)) {
    const closing = `</${tag[1]}>`;
    const end = rest.indexOf(closing);
    rest = end < 0 ? "" : rest.slice(end + closing.length).trimStart();
  }
  return HARNESS_OPENING.test(rest) ? "" : rest;
}

/** Whether a person is speaking, as opposed to a tool or the harness using the user role. */
export const isRequest = (message: Message): boolean =>
  message.role === "user" &&
  (partsOf(message, "text").some((part) => spokenText(part.text) !== "") ||
    (partsOf(message, "media").length > 0 && partsOf(message, "result").length === 0));
