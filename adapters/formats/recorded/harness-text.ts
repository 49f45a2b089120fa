import { isFields } from "../../../core/transcript/json.js";
import { spokenText } from "../../../core/transcript/request.js";

const mark = (text: string): string =>
  spokenText(text) === "" ? text : `<system-reminder>\n${text}\n</system-reminder>`;

/**
 * Content that a harness sent in the user's name, such as a skill's text. Only the file says so, so it is put in the
 * tag that harnesses use for this: otherwise a brief would take it for the person's own instructions.
 */
export function asHarnessText(content: unknown): unknown {
  if (typeof content === "string") return mark(content);
  if (!Array.isArray(content)) return content;
  return content.map((block) =>
    isFields(block) && typeof block.text === "string" ? { ...block, text: mark(block.text) } : block,
  );
}

/** The text of string content, or of its text blocks. */
export const plainText = (content: unknown): string =>
  Array.isArray(content)
    ? content.flatMap((block) => (isFields(block) && typeof block.text === "string" ? block.text : [])).join("\n")
    : typeof content === "string"
      ? content
      : "";
