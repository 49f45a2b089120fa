import * as E from "fp-ts/Either";
import { decodeMessage } from "../../adapters/formats/decode-message.js";
import { isStoredAs, toStored } from "../../adapters/formats/stored-value.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Format } from "../../core/ports/format.js";
import { showValue } from "../../core/problem.js";
import { canonicalJson, hashText } from "../../core/transcript/fingerprint.js";
import type { Json } from "../../core/transcript/json.js";
import type { SessionContext } from "../engine/session-context.js";

/** A private copy of one input message. */
interface Copy {
  readonly stored: Json;
  readonly print: string;
  readonly chars: number;
  readonly isSystem: boolean;
}

/** A session's last input, kept because comparing with it is far cheaper than hashing the history again. */
export interface Retained {
  readonly format: Format;
  readonly copies: readonly Copy[];
  readonly chars: number;
}

/** The host's messages, checked and copied before anything is awaited, so that later changes to them do no harm. */
export interface Input extends Retained {
  readonly given: readonly unknown[];
}

export function readInput({ runtime, key }: SessionContext, messages: readonly unknown[], format: Format): Input {
  if (!Array.isArray(messages)) {
    throw new TidemarkError("INVALID_MESSAGE", `messages: expected an array, got ${showValue(messages)}.`);
  }
  const last = runtime.sessions.lastInput(key);
  const keptCopy = copyKeeper(last?.format.name === format.name ? last.copies : []);
  const given = [...messages];
  let chars = 0;
  const copies = given.map((message, index): Copy => {
    const data = format.toData ? format.toData(message) : message;
    const copy = keptCopy(data, index) ?? copyOf(data, `messages[${index}]`);
    chars += copy.chars;
    return copy;
  });
  runtime.sessions.keepInput(key, { format, copies, chars });
  return { format, copies, chars, given };

  function copyOf(data: unknown, place: string): Copy {
    const stored = storable(data, place);
    const isSystem = decodeMessage(format, data, place).role === "system";
    const identity = identityOf(runtime.privacy.redact(data), format);
    return { stored, isSystem, print: hashText(identity), chars: identity.length };
  }
}

/** How often one input is searched for the place where the last one goes on: after a system prompt, a summary, an edit. */
const MOST_SEARCHES = 4;

/** Finds messages, asked for in order, among the last input's copies, also after a sliding window has moved them up. */
function copyKeeper(earlier: readonly Copy[]): (data: unknown, index: number) => Copy | undefined {
  let [shift, searches] = [0, 0];
  return (data, index) => {
    const expected = earlier[index + shift];
    if (expected && isStoredAs(data, expected.stored)) return expected;
    if (!expected || searches++ >= MOST_SEARCHES) return undefined;
    const found = earlier.findIndex(({ stored }, at) => at >= index && isStoredAs(data, stored));
    if (found >= 0) shift = found - index;
    return earlier[found];
  };
}

export function storable(data: unknown, place: string): Json {
  const stored = toStored(data);
  if (E.isRight(stored)) return stored.right;
  const { path, reason, isLimit } = stored.left;
  throw new TidemarkError(isLimit ? "LIMIT_EXCEEDED" : "INVALID_MESSAGE", `${place}${path}: ${reason}.`);
}

/** The text whose hash is a message's fingerprint. */
export const identityOf = (data: unknown, format: Format): string =>
  canonicalJson(storable(format.identity(data), "message"));

/** The fingerprint that `data` will have if the host passes it in. */
export const printOf = ({ runtime }: SessionContext, data: unknown, format: Format): string =>
  hashText(identityOf(runtime.privacy.redact(data), format));
