import { isFields } from "../../../core/transcript/json.js";

/** A provider's complaint that a request is too long, with the numbers that it names. */
export interface Overflow {
  readonly limit: number | undefined;
  /** The request's input, as the provider counted it. */
  readonly prompt: number | undefined;
}

const SIGNS = new RegExp(
  [
    "context_length_exceeded",
    "exceed_context_size",
    "context_?(?:window_?)?(?:overflow|exceeded)",
    "request_too_large",
    "maximum (?:context|prompt) length",
    "(?:prompt|input) (?:is )?too long",
    "exceed(?:s|ed)? (?:the |max |available ){0,2}context",
    "exceeds the maximum number of tokens allowed",
    "greater than the context length",
    "reduce the length of the messages",
  ].join("|"),
  "i",
);

/** Each phrase, with # for the number. */
const phrases = (...list: string[]): RegExp =>
  new RegExp(list.join("|").replaceAll("#", "(\\d[\\d,]{0,11})(?<!,)"), "i");

const LIMIT = phrases(
  "maximum (?:context|prompt) length (?:is|of) (?:only )?#",
  "> # maximum",
  "\\+ \\d{1,9} > #",
  "tokens allowed \\(#",
  "with # maximum context",
  "context length of (?:only )?#",
  "\\bn_ctx[^\\w]{1,4}#",
  "configured limit of #",
);
const PROMPT = phrases(
  "resulted in # tokens",
  "\\(# in (?:the messages|your prompt)",
  "too long: # tokens",
  "context limit: #",
  "input token count \\(#",
  "\\bn_prompt_tokens[^\\w]{1,4}#",
  "(?:request|prompt) (?:contains|has) #",
);

/** Where clients and frameworks keep what the provider said. The request, which some errors carry too, is not read. */
const WORDS = ["name", "code", "type", "message", "responseBody"];
const NUMBERS = ["n_ctx", "n_prompt_tokens"];
const NESTED = ["error", "cause", "lastError", "response"];
const MOST_DEPTH = 4;
const MOST_CHARS = 4_000;

/** Recognises an overflow in a client's error, an error body or a stream's error event. */
export function readOverflow(error: unknown): Overflow | undefined {
  // Rate limits speak of tokens too, and no compaction lifts them.
  if (isFields(error) && (error.status === 429 || error.statusCode === 429)) return undefined;
  const text = wordsOf(error, 0);
  return SIGNS.test(text) ? { limit: numberIn(text, LIMIT), prompt: numberIn(text, PROMPT) } : undefined;
}

function wordsOf(error: unknown, depth: number): string {
  if (typeof error === "string") return error.slice(0, MOST_CHARS);
  if (depth > MOST_DEPTH) return "";
  if (Array.isArray(error)) return wordsOf(error[0], depth + 1);
  if (!isFields(error)) return "";
  return [
    ...[...WORDS, ...NESTED].map((key) => wordsOf(error[key], depth + 1)),
    ...NUMBERS.flatMap((key) => (typeof error[key] === "number" ? `${key}: ${error[key]}` : [])),
  ].join("\n");
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.slice(1).find(Boolean);
  return Number(digits?.replaceAll(",", "")) || undefined;
}
