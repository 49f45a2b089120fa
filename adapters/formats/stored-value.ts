import { fromByteArray, toByteArray } from "base64-js";
import * as E from "fp-ts/Either";
import { limits } from "../../core/limits.js";
import type { Unreadable } from "../../core/ports/format.js";
import { type Fields, isFields, type Json } from "../../core/transcript/json.js";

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
      chars += ownSize(item) + (typeof step === "string" ? step.length : 0);
      if (chars > limits.messageChars)
        throw new Unstorable(`the message is larger than ${limits.messageChars} characters`, true);
      if (Array.isArray(item)) return Array.from(item, (element, index) => copy(element, depth + 1, index));
      if (!isPlain(item)) return leaf(item);
      const fields = mapFields(item, (field, key) => copy(field, depth + 1, key));
      if (Object.getPrototypeOf(item) === null) return tagged("bare", fields);
      return TAG in fields ? tagged("object", fields) : fields;
    } catch (error) {
      if (error instanceof Unstorable && depth > 0 && depth < 8) {
        error.path = `${typeof step === "number" ? `[${step}]` : `.${step.slice(0, 60)}`}${error.path}`;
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

/** Roughly the characters that a value takes, without those of its items and fields. */
const ownSize = (value: unknown): number =>
  typeof value === "string" || Array.isArray(value) ? value.length : isBytes(value) ? value.byteLength : 4;

const isBytes = (value: unknown): value is ArrayBufferView | ArrayBuffer =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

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

const fieldsFromStored = (fields: unknown): object => mapFields(isFields(fields) ? fields : {}, fromStored);

function mapFields<Value>(fields: Fields, change: (field: unknown, key: string) => Value): Record<string, Value> {
  const changed: Record<string, Value> = {};
  for (const key of Object.keys(fields)) {
    const value = change(fields[key], key);
    // Assigning to this one name would set the prototype instead.
    if (key === "__proto__")
      Object.defineProperty(changed, key, { value, enumerable: true, writable: true, configurable: true });
    else changed[key] = value;
  }
  return changed;
}

/** Whether `stored` is a copy of `value`. Far cheaper than making one: every turn runs it on the whole history. */
export function isStoredAs(value: unknown, stored: Json | undefined): boolean {
  if (typeof stored !== "object" || stored === null) return value === stored;
  if (Array.isArray(stored)) {
    if (!Array.isArray(value) || value.length !== stored.length) return false;
    for (let index = 0; index < stored.length; index++) if (!isStoredAs(value[index], stored[index])) return false;
    return true;
  }
  const fields = stored as JsonFields;
  return fields[TAG] === undefined ? hasFields(value, fields) : isTaggedAs(value, fields);
}

type JsonFields = Readonly<Record<string, Json>>;

function hasFields(value: unknown, fields: JsonFields): boolean {
  if (!isPlain(value)) return false;
  let surplus = 0;
  for (const key in value) {
    const field = fields[key];
    if (field === undefined || field === Object.prototype || !isStoredAs(value[key], field)) return false;
    surplus--;
  }
  for (const _ in fields) surplus++;
  return surplus === 0;
}

function isTaggedAs(value: unknown, { [TAG]: kind, value: spelling }: JsonFields): boolean {
  if (kind === "undefined") return value === undefined;
  if (kind === "object" || kind === "bare") return hasFields(value, spelling as JsonFields);
  // Only what can be the same is spelt out.
  if (isPlain(value) || Array.isArray(value)) return false;
  if (isBytes(value) && 4 * Math.ceil(value.byteLength / 3) !== String(spelling).length) return false;
  return E.exists((copy: Json) => isFields(copy) && copy[TAG] === kind && copy.value === spelling)(toStored(value));
}
