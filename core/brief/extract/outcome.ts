import type { ToolUse } from "../normalize.js";
import { quote } from "../text.js";
import { textsOf } from "./action.js";
import type { Findings } from "./findings.js";

/** A call, with as much of its output as is read. Nothing in it is masked yet. */
export interface Seen extends Omit<ToolUse, "result"> {
  readonly result: ToolUse["result"];
  readonly output: string;
  readonly failed: boolean;
}

const ERROR_WEIGHT = 70;
const TITLE_CHARS = 120;
const EXIT_CODE = /(?:^Exit code:?|exited with code|<returncode>|"(?:exit_?code|returncode)":) ?(-?\d+)/im;
const OPENS_WITH_ERROR =
  /^\s*(?:<tool_use_error>|(?:error|fatal|exception|fehler)\b|Traceback|错误|錯誤|エラー|\{\s*"error":\s*["{])/i;
const ERROR_LINE =
  /^(?:E {2,}\S|(?:--- )?FAIL|ERROR\b|[Ee]rror[:[]|fatal:|panic:|npm (?:ERR|error)|[\w.]{0,80}(?:Error|Exception):).*|^.{0,160}(?:: error|command not found|\b[1-9]\d{0,5} failed).*/m;
/** What harnesses wrap around output. */
const WRAPPING =
  /^(?:Chunk ID:|Wall time:|Process exited|Original token count:|Output:$|Exit code:? -?\d|Command exited with).*|<returncode>-?\d+|<\/?(?:returncode|output|tool_use_error)>|<system-reminder>[\s\S]*?(?:<\/system-reminder>|$(?![\s\S]))/gm;
/** The call never ran, so it says nothing about the work. */
const NOT_RUN = /^.{0,40}(?:user doesn't want to|Sibling tool call|Request interrupted|aborted)/i;
const VERDICT =
  /^\[[\w/.-]+ (?:\(root-commit\) )?[\da-f]{7,64}\] .*|^.{0,80}\b\d+ (?:passed|failed|passing|pass)\b.*|^https:\/\/\S+\d$/m;

/** How tools say, without an error flag, that they changed nothing: in their first line, or in a field. */
const DECLINED =
  /^[^\n{[]{0,100}?\b(denied|declined|rejected|refused|forbidden|not (?:found|allowed|permitted|possible)|no such|(?:failed|unable) to|could not|cannot)\b|^\{\s*"[a-z]{2,20}ed": ?false|^\{[^{}]{0,200}"(?:(?:success|ok)": ?false|status(?:_?code)?": ?(?:[45]\d\d\b|"(fail|error|rejected|denied|declined)))/i;

/** For calls that were to change something. What a lookup returns may speak of a failure without being one. */
export function hasFailedToChange({ failed, input, output }: Seen): boolean {
  const refusal = failed ? undefined : DECLINED.exec(output);
  if (!refusal) return failed;
  // A ticket called "Cannot log in" comes back with its title.
  const words = (refusal[1] ?? refusal[2])?.toLowerCase();
  return !words || !textsOf(input).some((text) => text.length < TITLE_CHARS && text.toLowerCase().includes(words));
}

export const wasRun = (output: string): boolean => !NOT_RUN.test(output);

export const unwrap = (output: string): string => output.replace(WRAPPING, "").trim();

export const reportsError = (output: string): boolean => OPENS_WITH_ERROR.test(output);

/** An exit code is that of the last command alone and pipes hide it, so a line that reads as an error counts too. */
export const commandFailed = (output: string, endsInWork: boolean): boolean =>
  (endsInWork && Number(EXIT_CODE.exec(output)?.[1] ?? 0) !== 0) || ERROR_LINE.test(output);

/** The line that best says what went wrong. */
export const errorLine = (output: string): string => ERROR_LINE.exec(output)?.[0] ?? (unwrap(output) || output);

export function addError({ id, result, output }: Seen, what: string, subjects: string[], findings: Findings): void {
  const text = `${what} failed: ${quote(errorLine(output), 180)}`;
  findings.add({ id: result?.id ?? id, kind: "error", by: "tool", text, weight: ERROR_WEIGHT, subjects });
}

/** The line that best says how a command went: a commit, a count of tests, an address, or else the last one. */
export function verdictLine(output: string): string {
  const text = unwrap(output);
  const line = VERDICT.exec(text)?.[0] ?? text.slice(text.lastIndexOf("\n") + 1);
  return /[A-Za-z\d\u0080-\uffff]/.test(line) && line !== "(no output)" ? line.replace(/[=─-]{4}[=─-]*/g, "") : "";
}
