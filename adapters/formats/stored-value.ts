import { fromByteArray, toByteArray } from "base64-js";
import * as E from "fp-ts/Either";
import { limits } from "../../core/limits.js";
import type { Unreadable } from "../../core/ports/format.js";
import { isFields, type Json } from "../../core/transcript/json.js";

// Hosts put more than JSON into messages. Such values are stored as { "$tidemark": kind, value }.

const TAG = "$tidemark";
const tagged = (kind: string, value: Json = null): Json => ({ [TAG]: kind, value });

class Unstorable {
  path = "";
  constructor(
    readonly reason: string,
    readonly isLimit = false,
  ) {}
}

/** A JSON copy of `value` from which `fromStored` rebuilds it exactly. Strings are shared, not copied. */
export function toStored(value: unknown): E.Either<Unreadable & { readonly isLimit: boolean }, Json> {
  let chars = 0;
  const copy = (item: unknown, depth: number, step: string | number): Json => {
    try {
      if (depth > limits.nesting)
        throw new Unstorable(`it is circular, or nested deeper than ${limits.nesting} levels`, true);
      chars += typeof item === "string" ? item.length : ArrayBuffer.isView(item) ? item.byteLength : 4;
      if (chars > limits.messageChars)
        throw new Unstorable(`the message is larger than ${limits.messageChars} characters`, true);
      if (Array.isArray(item)) return Array.from(item, (element, index) => copy(element, depth + 1, index));
      if (!isPlain(item)) return leaf(item);
      const fields = Object.fromEntries(Object.entries(item).map(([key, field]) => [key, copy(field, depth + 1, key)]));
      if (Object.getPrototypeOf(item) === null) return tagged("bare", fields);
      return TAG in fields ? tagged("object", fields) : fields;
    } catch (error) {
      if (error instanceof Unstorable && depth > 0 && depth < 8) {
        error.path = `${typeof step === "number" ? `[${step}]` : `.${step}`}${error.path}`;
      }
      throw error;
    }
  };
  try {
    return E.right(copy(value, 0, ""));
  } catch (error) {
    if (error instanceof Unstorable) return E.left(error);
    throw error;
  }
}

/** Objects from another realm, such as a test sandbox, have another `Object.prototype`. */
function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function leaf(value: unknown): Json {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (typeof value === "number") {
    return Object.is(value, -0)
      ? tagged("number", "-0")
      : Number.isFinite(value)
        ? value
        : tagged("number", String(value));
  }
  if (value === undefined) return tagged("undefined");
  if (typeof value === "bigint") return tagged("bigint", String(value));
  if (value instanceof Date) return tagged("date", String(value.getTime()));
  if (value instanceof URL) return tagged("url", value.href);
  if (value instanceof Uint8Array)
    return tagged(nodeBuffer()?.isBuffer(value) ? "buffer" : "bytes", fromByteArray(value));
  if (value instanceof ArrayBuffer) return tagged("arraybuffer", fromByteArray(new Uint8Array(value)));
  const what =
    typeof value === "object" ? `an instance of ${value.constructor.name || "a class"}` : `a ${typeof value}`;
  throw new Unstorable(`${what} cannot be stored; pass plain data, bytes, URLs or dates`);
}

const nodeBuffer = (): BufferConstructor | undefined => globalThis.Buffer;

export function fromStored(stored: unknown): unknown {
  if (Array.isArray(stored)) return stored.map(fromStored);
  if (!isFields(stored)) return stored;
  if (!(TAG in stored)) return fieldsFromStored(stored);
  const { value } = stored;
  switch (stored[TAG]) {
    case "object":
      return fieldsFromStored(value);
    case "bare":
      return Object.setPrototypeOf(fieldsFromStored(value), null);
    case "number":
      return Number(value);
    case "bigint":
      return BigInt(String(value));
    case "date":
      return new Date(Number(value));
    case "url":
      return new URL(String(value));
    case "bytes":
      return toByteArray(String(value));
    case "buffer":
      return nodeBuffer()?.from(String(value), "base64") ?? toByteArray(String(value));
    case "arraybuffer":
      return toByteArray(String(value)).buffer;
    default:
      return undefined;
  }
}

const fieldsFromStored = (fields: unknown): object =>
  Object.fromEntries(Object.entries(fields ?? {}).map(([key, field]) => [key, fromStored(field)]));

/** Whether `stored` is a copy of `value`. Far cheaper than making one. */
export function isStoredAs(value: unknown, stored: Json | undefined): boolean {
  if (value === stored) return true;
  if (typeof stored !== "object" || stored === null) return false;
  if (Array.isArray(stored)) {
    return (
      Array.isArray(value) &&
      value.length === stored.length &&
      stored.every((item, index) => isStoredAs(value[index], item))
    );
  }
  if (TAG in stored) return E.exists((copy: Json) => JSON.stringify(copy) === JSON.stringify(stored))(toStored(value));
  if (!isPlain(value)) return false;
  const fields = stored as Readonly<Record<string, Json>>;
  let keys = 0;
  for (const key in fields) {
    if (!isStoredAs(value[key], fields[key])) return false;
    keys++;
  }
  return Object.keys(value).length === keys;
}
