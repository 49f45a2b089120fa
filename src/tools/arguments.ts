import { TidemarkError } from "../../adapters/tidemark-error.js";
import { limits } from "../../core/limits.js";
import type { InputSchema } from "../../core/ports/recall.js";
import { showValue } from "../../core/problem.js";
import { parseReference, type Reference } from "../../core/recall/reference.js";
import { type Fields, isFields, parseJson } from "../../core/transcript/json.js";
import type { Role } from "../../core/transcript/message.js";
import { type Clock, readTime } from "../recall/time/read-time.js";

const MOST_ITEMS = 256;

/** A kind of value: how a model is told about it, and how what the model sends is read. */
export interface Kind<Value> {
  /** Plain types only, which every provider accepts. */
  readonly schema: object;
  /** Fits "expected …". */
  readonly expected: string;
  /** Undefined if `given` cannot be understood. */
  read(given: unknown, clock: Clock): Value | undefined;
}

export interface Argument<Value> {
  readonly kind: Kind<unknown>;
  readonly description?: string | undefined;
  readonly isRequired?: boolean;
  readonly isUnlisted?: boolean;
  readonly fallback?: unknown;
  /** Never set: it carries the type of the decoded value. */
  readonly decoded?: [Value];
}

export type Shape = Readonly<Record<string, Argument<unknown>>>;
export type Decoded<Of extends Shape> = {
  readonly [Name in keyof Of]: Of[Name] extends Argument<infer Value> ? Value : never;
};

export const required = <Value>(kind: Kind<Value>, description?: string): Argument<Value> => ({
  kind,
  description,
  isRequired: true,
});

export const optional = <Value>(kind: Kind<Value>, description?: string): Argument<Value | undefined> => ({
  kind,
  description,
});

export const defaulted = <Value>(
  kind: Kind<Value>,
  fallback: NoInfer<Value>,
  description?: string,
): Argument<Value> => ({ kind, description, fallback });

/** Understood, for prompts written for Hermes, but left out of the schema, which costs tokens on every call. */
export const unlisted = <Value>(argument: Argument<Value>): Argument<Value> => ({ ...argument, isUnlisted: true });

export const text: Kind<string> = {
  schema: { type: "string" },
  expected: `text of at most ${limits.queryChars} characters`,
  read: (given) =>
    (typeof given === "string" && given.length <= limits.queryChars) || typeof given === "number"
      ? String(given)
      : undefined,
};

/** A value above `most` counts as `most`: the reply says how to go on. */
export const number = (least: number, most: number): Kind<number> => ({
  schema: { type: "number" },
  expected: `a number of at least ${least}`,
  read(given, clock) {
    const value = Number(text.read(given, clock));
    return value >= least ? Math.min(value, most) : undefined;
  },
});

export const integer = (least: number, most = Number.MAX_SAFE_INTEGER): Kind<number> => ({
  schema: { type: "integer" },
  expected: `a whole number of at least ${least}`,
  read(given, clock) {
    const value = number(least, most).read(given, clock);
    return Number.isInteger(value) ? value : undefined;
  },
});

/** Only the `listed` values are in the schema. */
export const choice = <const Value extends string>(
  listed: readonly Value[],
  alsoRead: readonly Value[] = [],
): Kind<Value> => ({
  schema: { type: "string", enum: listed },
  expected: `one of ${listed.map((value) => `"${value}"`).join(", ")}`,
  read: (given, clock) =>
    [...listed, ...alsoRead].find((value) => value === text.read(given, clock)?.trim().toLowerCase()),
});

export const flag: Kind<boolean> = {
  schema: { type: "boolean" },
  expected: "true or false",
  read(given, clock) {
    const word = typeof given === "boolean" ? String(given) : choice(["true", "false", "1", "0"]).read(given, clock);
    return word === undefined ? undefined : word === "true" || word === "1";
  },
};

export const role: Kind<Role> = choice(["user", "assistant", "tool", "system"]);

/** Also reads one item alone, a list as JSON text, and items between commas. */
export const list = <Value>(item: Kind<Value>, most = MOST_ITEMS): Kind<readonly Value[]> => ({
  schema: { type: "array", items: item.schema },
  expected: `a list of at most ${most} items, each ${item.expected}`,
  read(given, clock) {
    const parsed =
      typeof given === "string" ? (parseJson(given) ?? given.split(",").map((part) => part.trim())) : given;
    const items: readonly unknown[] = Array.isArray(parsed) ? parsed : [parsed];
    const values = items.slice(0, most).flatMap((each) => item.read(each, clock) ?? []);
    return values.length === items.length ? values : undefined;
  },
});

/** An object within the arguments, read as they are. Its fields that are wrong are refused by name, and unknown ones ignored. */
export const record = <Of extends Shape>(shape: Of): Kind<Decoded<Of>> => ({
  schema: schemaOf(shape),
  expected: `an object with ${Object.keys(schemaOf(shape).properties).join(", ")}`,
  read(given, clock) {
    const fields = typeof given === "string" ? parseJson(given) : given;
    return isFields(fields) ? decodeArguments(shape, givenArguments(fields), clock) : undefined;
  },
});

export const messageReference: Kind<Reference> = {
  schema: { type: "string" },
  expected: 'a message number such as "#17", or "chat-42#17" for another session',
  read(given, clock) {
    const reference = parseReference(text.read(given, clock));
    return reference?.id ? reference : undefined;
  },
};

export const nodeReference: Kind<Reference> = {
  ...messageReference,
  schema: { type: "integer" },
  expected: "the number of a summary node, such as 5",
};

/** Unix milliseconds. A date alone stands for the `edge` of that day. */
export const time = (edge: "start" | "end"): Kind<number> => ({
  schema: { type: "string" },
  expected: 'a time such as "2025-03-01", "2025-03-01T09:30:00+01:00", Unix seconds, or an age such as "24h" or "7d"',
  read: (given, clock) => readTime(text.read(given, clock), clock, edge),
});

export function schemaOf(shape: Shape): InputSchema {
  const listed = Object.entries(shape).filter(([, { isUnlisted }]) => !isUnlisted);
  const names = listed.filter(([, { isRequired }]) => isRequired).map(([name]) => name);
  const properties = listed.map(([name, { kind, description }]) => [
    name,
    { ...kind.schema, ...(description && { description }) },
  ]);
  return { type: "object", properties: Object.fromEntries(properties), ...(names.length > 0 && { required: names }) };
}

/** An error that becomes the tool's reply. */
export const refusal = (message: string): TidemarkError => new TidemarkError("INVALID_OPTION", message);

/** The arguments that hold something. Models fill those they do not need with null, "" or []. */
export function givenArguments(args: unknown): Fields {
  const fields = isBlank(args) ? {} : typeof args === "string" ? parseJson(args) : args;
  if (!isFields(fields)) throw refusal(`Expected the arguments as a JSON object, got ${showValue(args)}.`);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));
}

const isBlank = (value: unknown): boolean =>
  typeof value === "string"
    ? value.trim() === ""
    : Array.isArray(value)
      ? value.length === 0
      : (value ?? null) === null;

/** The arguments' values, or a refusal that lists all that is wrong with them. */
export function decodeArguments<Of extends Shape>(shape: Of, given: Fields, clock: Clock): Decoded<Of> {
  const complaints: string[] = [];
  const entries = Object.entries(shape).map(([name, { kind, isRequired, fallback }]) => {
    const value = given[name] === undefined ? undefined : kind.read(given[name], clock);
    // 0 is another way to leave an argument empty, where it is not a value.
    const isAbsent = given[name] === undefined || (given[name] === 0 && value === undefined);
    if (isAbsent && isRequired) complaints.push(`${name} is required: pass ${kind.expected}.`);
    if (!isAbsent && value === undefined)
      complaints.push(`${name}: expected ${kind.expected}, got ${showValue(given[name])}.`);
    return [name, value ?? fallback];
  });
  if (complaints.length > 0) throw refusal(complaints.join(" "));
  return Object.fromEntries(entries);
}
