import { estimateTokens } from "../fill/estimate-tokens.js";
import { sliceText } from "../transcript/slice-text.js";

const ELLIPSIS = " …";

/** A model's text within `tokens`. Long sections lose their ends, so that a last section such as the next step stays. */
export function shorten(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const sections = text
    .split(/\n(?=#{1,3} )/)
    .map((section, index) => ({ section, index, size: estimateTokens(section) }))
    .sort((a, b) => a.size - b.size);
  let left = tokens;
  const kept = sections.map(({ section, index, size }, done) => {
    const share = left / (sections.length - done) - 1;
    const part = size <= share ? section : startOf(section, (section.length * share) / size, share);
    left -= part ? estimateTokens(part) + 1 : 0;
    return { part, index };
  });
  return kept
    .sort((a, b) => a.index - b.index)
    .flatMap(({ part }) => part || [])
    .join("\n");
}

/** Ends between lines or words if it can: half a number or a path would read as a different one. */
function startOf(text: string, guess: number, tokens: number): string {
  for (let length = Math.floor(guess); length > 0; length = Math.floor(length * 0.9)) {
    const start = sliceText(text, 0, length);
    const [line, word] = [start.lastIndexOf("\n"), Math.max(start.lastIndexOf(" "), start.lastIndexOf("\n"))];
    const part = start.slice(0, line > length * 0.7 ? line : word > length * 0.3 ? word : length) + ELLIPSIS;
    if (estimateTokens(part) <= tokens) return part;
  }
  return "";
}
