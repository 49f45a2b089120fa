import { limits } from "../../../core/limits.js";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { messageOf, TidemarkError } from "../../tidemark-error.js";
import type { SkipLog } from "./skip-log.js";

/** A value of a file, and where it stands: "line 3", "[2]". */
export interface Placed<Value = Fields> {
  readonly value: Value;
  readonly place: string;
}

export const unreadable = (message: string): TidemarkError => new TidemarkError("UNREADABLE_FILE", message);

export const objectsOf = (records: readonly Placed<unknown>[]): Placed[] =>
  records.filter((record): record is Placed => isFields(record.value));

/** The top-level values of a JSON document, of JSON Lines, or of several documents in a row. */
export function splitRecords(withMark: string, skips: SkipLog): Placed<unknown>[] {
  const text = withMark.replace(/^\uFEFF/, "");
  if (text.trim() === "") throw unreadable("It is empty.");
  const whole = parseJson(text);
  if (whole !== undefined) return [{ value: whole, place: "" }];

  const documents = valuesIn(text);
  const lines = text.split(/\r\n|\n|\r/);
  const isSpread = documents.isComplete && documents.spansLines;
  if (isSpread) return documents.values.map((value, index) => ({ value, place: `record ${index + 1}` }));
  if (!isJsonLines(lines)) throw unreadable(whyNotJson(text));

  const last = lines.findLastIndex((line) => line.trim() !== "");
  return lines.flatMap((line, index) => {
    if (line === "") return [];
    const place = `line ${index + 1}`;
    const { values, isComplete } = valuesIn(line);
    if (!isComplete) skips.add(index === last ? "a last line that is cut off" : "lines that cannot be parsed", place);
    return values.map((value) => ({ value, place }));
  });
}

/** A damaged document may also have lines that parse, but they are indented, or follow an array's opening. */
function isJsonLines(lines: readonly string[]): boolean {
  const first = lines.find((line) => line.trim() !== "")?.trim() ?? "";
  if (valuesIn(first).values.length > 0) return true;
  return !first.startsWith("[") && lines.some((line) => line.startsWith("{") && isFields(parseJson(line)));
}

/** The objects and arrays that `text` starts with, whatever white space is or is not between them. */
function valuesIn(text: string): { values: unknown[]; isComplete: boolean; spansLines: boolean } {
  const values: unknown[] = [];
  let spansLines = false;
  const nextStart = /\S|$/g;
  for (let start = nextStart.exec(text)?.index ?? 0; start < text.length; start = nextStart.exec(text)?.index ?? 0) {
    nextStart.lastIndex = endOfValue(text, start);
    const source = text.slice(start, nextStart.lastIndex);
    const value = source === "" ? undefined : parseJson(source);
    if (value === undefined) return { values, isComplete: false, spansLines };
    spansLines ||= source.includes("\n");
    values.push(value);
  }
  return { values, isComplete: true, spansLines };
}

/** The position after the bracket that closes the one at `start`; `start` if there is none. */
function endOfValue(text: string, start: number): number {
  if (text[start] !== "{" && text[start] !== "[") return start;
  let depth = 0;
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += char === "\\" ? 1 : 0;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return start;
}

function whyNotJson(text: string): string {
  if (text.includes("\0")) return "It is not UTF-8 text. If it is UTF-16, save it as UTF-8.";
  try {
    JSON.parse(text);
    return `It is nested deeper than ${limits.nesting} levels.`;
  } catch (error) {
    const position = positionOf(messageOf(error), text);
    const line = position < 0 ? "" : ` at line ${text.slice(0, position).split("\n").length}`;
    return `It is neither JSON nor JSON Lines${line}: ${messageOf(error).replace(/\s+/g, " ")}.`;
  }
}

/** V8 gives a position, or else the text around the fault: ten characters before it, unless it is near the start. */
function positionOf(complaint: string, text: string): number {
  if (complaint.includes("end of JSON")) return text.trimEnd().length;
  const [, isCut, excerpt] = /, (\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/s.exec(complaint) ?? [];
  if (excerpt !== undefined) return isCut ? text.indexOf(excerpt) + 10 : -1;
  return Number(/position (\d+)/.exec(complaint)?.[1] ?? -1);
}
