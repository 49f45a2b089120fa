import * as E from "fp-ts/Either";
import { isStoredAs, toStored } from "../../adapters/formats/stored-value.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Format } from "../../core/ports/format.js";
import { showValue } from "../../core/problem.js";
import { canonicalJson, hashText } from "../../core/transcript/fingerprint.js";
import type { Json } from "../../core/transcript/json.js";
import { decodeMessage } from "../archive/stored-message.js";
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
  const earlier = last?.format.name === format.name ? last.copies : [];
  let chars = 0;
  const copies = Array.from(messages, (message, index): Copy => {
    const data = format.toData ? format.toData(message) : message;
    const kept = earlier[index];
    const copy = kept && isStoredAs(data, kept.stored) ? kept : copyOf(data, `messages[${index}]`);
    chars += copy.chars;
    return copy;
  });
  runtime.sessions.keepInput(key, { format, copies, chars });
  return { format, copies, chars, given: [...messages] };

  function copyOf(data: unknown, place: string): Copy {
    const stored = storable(data, place);
    const isSystem = decodeMessage(format, data, place).role === "system";
    const identity = identityOf(runtime.privacy.redact(data), format);
    return { stored, isSystem, print: hashText(identity), chars: identity.length };
  }
}

export function storable(data: unknown, place: string): Json {
  const stored = toStored(data);
  if (E.isRight(stored)) return stored.right;
  const { path, reason, isLimit } = stored.left;
  throw new TidemarkError(isLimit ? "LIMIT_EXCEEDED" : "INVALID_MESSAGE", `${place}${path}: ${reason}.`);
}

const identityOf = (data: unknown, format: Format): string => canonicalJson(storable(format.identity(data), "message"));

/** The fingerprint that `data` will have if the host passes it in. */
export const printOf = ({ runtime }: SessionContext, data: unknown, format: Format): string =>
  hashText(identityOf(runtime.privacy.redact(data), format));
