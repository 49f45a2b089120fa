import * as E from "fp-ts/Either";
import type { CountTokens } from "../fill/estimate-tokens.js";
import { type Problem, problem, showValue } from "../problem.js";
import { isFields } from "../transcript/json.js";

/** A model's answer that can serve as a summary. */
export interface Reply {
  readonly text: string;
  readonly usage: unknown;
}

const CUT_OFF = problem("CUT_OFF", "the reply was cut off");
const TOOL_CALL = problem("TOOL_CALL", "the model called a tool");
const REFUSED = problem("REFUSED", "the reply was refused or withheld");
const ERROR_REPLY = problem("ERROR_REPLY", "the reply reports an error");

/** Providers' finish reasons, in lower case and without separators. Any other counts as a normal end. */
const BAD_FINISHES: readonly (readonly [RegExp, Problem])[] = [
  [/length|max\w*tokens|limit|contextwindow|incomplete|pauseturn/, CUT_OFF],
  [/tool|functioncall/, TOOL_CALL],
  [/filter|refus|safety|recitation|blocklist|prohibited|spii|guardrail/, REFUSED],
  [/error|fail|abort|cancel|timeout|malformed|insufficient/, ERROR_REPLY],
];

/** Servers without a parser for the model's calls pass them on as text. */
const CALL_AS_TEXT = /^(?:<tool_call>|<function[_=]|<\|(?:python_tag|tool_call)|\[TOOL_CALLS\])/;
/** Wrappers that catch an error often return its text, and gateways their error page. */
const ERROR_AS_TEXT =
  /^(?:[^\w#*-]{0,3}(?:[\w.]{1,40} ?)?(?:error|exception)(?: code| \d{3}| \w+ing [\w ]{1,30})?[:\]]|\{\s*"(?:type":\s*")?error"|<!doctype html|<html|(?:HTTP\S{0,4} )?[45]\d\d (?:status|bad|too many|internal|service|gateway|unauthorized|forbidden|not found)|Traceback \()/i;

/** Error messages and refusals that are plain sentences. A summary may speak of such things, but not in one short line. */
const SHORT_LINE = /^.{0,240}$/;
const PLAIN_ERROR =
  /^(?:internal server error|bad (?:gateway|request)|service (?:temporarily )?unavailable|gateway time-?out|too many requests|(?:the )?(?:request|connection|operation) (?:has |was )?(?:timed out|failed|refused|reset|aborted)|fetch failed|(?:invalid|incorrect|missing) api key|unauthorized|forbidden|(?:the )?(?:model|server) (?:is )?(?:currently )?overloaded|overloaded|(?:rate limit|quota) (?:exceeded|reached)|you (?:have )?exceeded your|an? (?:\w+ )?error (?:has )?occurred|something went wrong)\b/i;
const PLAIN_REFUSAL =
  /^(?:(?:i['’]m |i am )?sorry|i apologi[sz]e|i (?:can['’]t|cannot|won['’]t)|i(?: a|['’])m unable)\b/i;

/** Checks whatever a model function resolved to. A summary must be smaller than `sourceTokens`. */
export function readReply(reply: unknown, sourceTokens: number, count: CountTokens): E.Either<Problem, Reply> {
  const fields = typeof reply === "string" ? { text: reply } : isFields(reply) ? reply : {};
  const badFinish = judgeFinish(fields.finish);
  if (badFinish) return E.left(badFinish);
  if (!("text" in fields) || typeof (fields.text ?? "") !== "string") {
    return E.left(problem("INVALID_REPLY", `expected a text or { text, usage, finish }, got ${showValue(reply)}`));
  }
  const text = withoutThinking(String(fields.text ?? "").trim()).toWellFormed();
  if (text === "") return E.left(problem("EMPTY", "the reply was empty"));
  if (CALL_AS_TEXT.test(text)) return E.left(TOOL_CALL);
  if (ERROR_AS_TEXT.test(text)) return E.left(ERROR_REPLY);
  const isPlain = SHORT_LINE.test(text) && !text.includes("(#");
  if (isPlain && PLAIN_ERROR.test(text)) return E.left(ERROR_REPLY);
  if (isPlain && PLAIN_REFUSAL.test(text)) return E.left(REFUSED);
  const tokens = count(text);
  return tokens < sourceTokens
    ? E.right({ text: text.replace(/\r\n?/g, "\n"), usage: fields.usage })
    : E.left(problem("NOT_SMALLER", `the reply takes ${tokens} tokens, and its source only ${sourceTokens}`));
}

function judgeFinish(finish: unknown): Problem | undefined {
  const reason = isFields(finish) ? finish.unified : finish;
  const plain = typeof reason === "string" ? reason.toLowerCase().replace(/[^a-z]/g, "") : "";
  const found = BAD_FINISHES.find(([spellings]) => spellings.test(plain))?.[1];
  return found && problem(found.code, `${found.message} (${showValue(reason)})`);
}

/** Local reasoning models put their thoughts before the answer. */
function withoutThinking(text: string): string {
  const tag = /^<(think|thinking)>/.exec(text)?.[1];
  if (!tag) return text;
  const closing = `</${tag}>`;
  const end = text.indexOf(closing);
  return end < 0 ? "" : text.slice(end + closing.length).trimStart();
}
