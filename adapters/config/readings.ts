import * as E from "fp-ts/Either";
import * as O from "fp-ts/Option";
import { parse } from "yaml";
import { isFields } from "../../core/transcript/json.js";
import { messageOf } from "../tidemark-error.js";

// Files and variables are read as text, and each setting takes the reading that suits it. So `owner: 007` stays a
// name, and `"0.7"` in quotes is still a number.

const NUMBER = /^[+-]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
/** Commas within braces belong to a glob or a pattern. */
const LIST_COMMA = /,(?![^{}]{0,200}\})/;

/** YAML or JSON with every scalar left as text, or the reason why it is neither. */
export const parseAsText = (text: string): E.Either<string, unknown> =>
  E.tryCatch(
    () => parse(text.replace(/\r\n?/g, "\n"), { schema: "failsafe", merge: true, logLevel: "error" }),
    (error) => messageOf(error).replace(/:?\n.*/s, ""),
  );

/** Whether a file or variable leaves a setting empty. */
export const isBlank = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "string" && /^(?:|~|null)$/i.test(value.trim()));

/** The value, or its items, as numbers and truth values where they spell one. */
export function typed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(scalar);
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, scalar(item)]));
  return scalar(value);
}

function scalar(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const text = value.trim();
  if (/^(?:true|yes|on)$/i.test(text)) return true;
  if (/^(?:false|no|off)$/i.test(text)) return false;
  return NUMBER.test(text) ? Number(text.replaceAll("_", "")) : value;
}

/** What a value may mean, the plainest reading first. */
export function readingsOf(value: unknown): unknown[] {
  if (typeof value !== "string") return [value, typed(value)];
  const text = value.trim();
  const several = collectionIn(text);
  const bit = text === "1" || text === "0" ? [text === "1"] : [];
  return [text, typed(text), ...bit, several, typed(several), text.toLowerCase(), collectionIn(text.toLowerCase())];
}

/** A list or map in brackets, or else the items between commas. */
function collectionIn(text: string): unknown {
  const bracketed = /^[[{]/.test(text) ? O.fromEither(parseAsText(text)) : O.none;
  return O.isSome(bracketed) ? bracketed.value : text.split(LIST_COMMA).flatMap((item) => item.trim() || []);
}
