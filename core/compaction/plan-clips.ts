import { estimateTokens, MESSAGE_OVERHEAD, partTokens } from "../fill/estimate-tokens.js";
import { sumOf } from "../sum-of.js";
import type { NumberedMessage, Part } from "../transcript/message.js";
import { type Amendment, LEAST_CLIP } from "./amendment.js";

interface Sized {
  readonly id: number;
  readonly parts: readonly { readonly type: Part["type"]; readonly tokens: number }[];
}

/** A clipped request leaves a little of its room to the reply. */
const REQUEST_SHARE = 0.95;
const PLACEHOLDER_TOKENS = 16;
/** What a call costs beside its arguments, and what clipped arguments may overshoot by. */
const CALL_SLACK = 50;

/**
 * Shortens the longest texts of `messages` until all of them take at most `goal` tokens, or at worst `space`.
 * The request is touched only if clipping everything else is not enough.
 */
export function planClips(
  messages: readonly NumberedMessage[],
  request: number | undefined,
  goal: number,
  space: number,
): Map<number, Amendment> {
  const sized = messages.map(sizeParts);
  const others = sized.filter(({ id }) => id !== request);
  const requests = sized.filter(({ id }) => id === request);
  const requestTokens = sizeAt(requests, Infinity);

  const othersCap = largestCap(others, Math.max(goal - requestTokens, (space - requestTokens) / 2));
  const othersTokens = sizeAt(others, othersCap);
  const requestCap =
    requestTokens + othersTokens <= space ? Infinity : largestCap(requests, (space - othersTokens) * REQUEST_SHARE);
  return new Map([...amendmentsAt(others, othersCap), ...amendmentsAt(requests, requestCap)]);
}

/** A message's prose is clipped as one text, however many parts it has. */
function sizeParts({ id, parts }: NumberedMessage): Sized {
  const sized = parts.map((part) => ({ type: part.type, tokens: partTokens(part, estimateTokens) }));
  const prose = sumOf(sized, ({ type, tokens }) => (type === "text" ? tokens : 0));
  return { id, parts: [{ type: "text", tokens: prose }, ...sized.filter(({ type }) => type !== "text")] };
}

function partAt({ type, tokens }: Sized["parts"][number], cap: number): number {
  if (tokens <= cap || type === "opaque") return tokens;
  if (type === "reasoning") return 0;
  return type === "media" ? PLACEHOLDER_TOKENS : Math.min(tokens, type === "call" ? cap + CALL_SLACK : cap);
}

const sizeAt = (messages: readonly Sized[], cap: number): number =>
  sumOf(messages, ({ parts }) => MESSAGE_OVERHEAD + sumOf(parts, (part) => partAt(part, cap)));

/** The largest size for a single part at which the messages stay within `tokens`; `LEAST_CLIP` if there is none. */
function largestCap(messages: readonly Sized[], tokens: number): number {
  if (sizeAt(messages, Infinity) <= tokens) return Infinity;
  let [low, high] = [LEAST_CLIP, Math.max(LEAST_CLIP, Math.floor(tokens))];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sizeAt(messages, middle) <= tokens) low = middle;
    else high = middle - 1;
  }
  return low;
}

const amendmentsAt = (messages: readonly Sized[], cap: number): [number, Amendment][] =>
  messages.flatMap(({ id, parts }) => {
    const over = new Set(parts.filter((part) => partAt(part, cap) < part.tokens).map((part) => part.type));
    if (over.size === 0) return [];
    return [
      [
        id,
        {
          clip: cap,
          ...(over.has("media") && { dropMedia: true }),
          ...(over.has("reasoning") && { dropReasoning: true }),
        },
      ],
    ];
  });
