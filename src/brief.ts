import { anthropic } from "../adapters/formats/anthropic.js";
import { decodeMessage } from "../adapters/formats/decode-message.js";
import { openAiChat } from "../adapters/formats/openai-chat.js";
import { TidemarkError } from "../adapters/tidemark-error.js";
import { type BriefReport, briefOf, type ToolRule } from "../core/brief/index.js";
import { isToolRule, TOOL_RULE_SHAPE } from "../core/brief/options.js";
import { limits } from "../core/limits.js";
import { showValue } from "../core/problem.js";
import { isFields } from "../core/transcript/json.js";

export interface BriefOptions {
  /** The budget, in estimated tokens. Default: 2,000. */
  readonly maxTokens?: number | undefined;
  /** Default: 120. */
  readonly maxLines?: number | undefined;
  /** A topic whose lines are preferred. */
  readonly focus?: string | undefined;
  /** Shell commands, by their first words, whose runs are kept in a ledger. */
  readonly commands?: readonly string[] | undefined;
  /** What your own tools do, by tool name, where the shape of their arguments does not tell. */
  readonly tools?: Readonly<Record<string, ToolRule>> | undefined;
  /** Default: told from the messages. */
  readonly format?: "openai" | "anthropic" | undefined;
  /** Receives what was chosen and why. */
  readonly onReport?: ((report: BriefReport) => void) | undefined;
}

type Check = readonly [allowed: string, holds: (value: unknown) => boolean];

const whole = (least: number): Check => [
  `a whole number of at least ${least}`,
  (value) => Number.isSafeInteger(value) && Number(value) >= least,
];

// Checked by hand, which keeps the engine's schema and io-ts out of a bundle that imports only `brief`.
const CHECKS: Readonly<Record<keyof BriefOptions, Check>> = {
  maxTokens: whole(0),
  maxLines: whole(1),
  focus: [
    `a text of at most ${limits.queryChars} characters`,
    (value) => typeof value === "string" && value.length <= limits.queryChars,
  ],
  commands: [
    "a list of commands",
    (value) => Array.isArray(value) && value.every((item) => typeof item === "string" && item),
  ],
  tools: [`a map, each value ${TOOL_RULE_SHAPE}`, (value) => isFields(value) && Object.values(value).every(isToolRule)],
  format: ['"openai" or "anthropic"', (value) => value === "openai" || value === "anthropic"],
  onReport: ["a function", (value) => typeof value === "function"],
};

const ANTHROPIC_BLOCKS = new Set<unknown>(["tool_use", "tool_result", "thinking", "redacted_thinking", "document"]);

/** Summarises a conversation within a token budget, with no model. `(#N)` in the text refers to `messages[N - 1]`. */
export function brief(messages: readonly unknown[], options: BriefOptions = {}): string {
  checkOptions(options);
  if (!Array.isArray(messages))
    throw new TidemarkError("INVALID_MESSAGE", `messages: expected an array, got ${showValue(messages)}.`);
  const format = (options.format ?? detectFormat(messages)) === "anthropic" ? anthropic : openAiChat;
  const decoded = Array.from(messages, (data, index) => {
    const { role, parts } = decodeMessage(format, data, `messages[${index}]`);
    return { id: index + 1, role, parts };
  });
  const { text, report } = briefOf(decoded, { ...options, maxTokens: options.maxTokens ?? 2_000 });
  options.onReport?.(report);
  return text;
}

function checkOptions(options: unknown): void {
  const refusal = (message: string) => new TidemarkError("INVALID_OPTION", `${message}.`);
  if (!isFields(options)) throw refusal(`options: expected an object, got ${showValue(options)}`);
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(CHECKS, key))
      throw refusal(`${key} is not an option; allowed: ${Object.keys(CHECKS).join(", ")}`);
    const [allowed, holds] = CHECKS[key as keyof BriefOptions];
    if (value !== undefined && !holds(value)) throw refusal(`${key}: expected ${allowed}, got ${showValue(value)}`);
  }
}

/** Plain text reads the same in both formats, so only what is particular to one of them decides. */
function detectFormat(messages: readonly unknown[]): BriefOptions["format"] {
  for (const { role, content, tool_calls } of messages.filter(isFields)) {
    if (role === "tool" || role === "developer" || Array.isArray(tool_calls)) return "openai";
    if (Array.isArray(content) && content.some((block) => ANTHROPIC_BLOCKS.has(block?.type))) return "anthropic";
  }
  return "openai";
}
