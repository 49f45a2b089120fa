import * as t from "io-ts";
import { showValue } from "../../core/problem.js";
import { isFields } from "../../core/transcript/json.js";
import { didYouMean } from "./did-you-mean.js";

/** What is used of an io-ts codec. Spelled out, so that the published types need no other package. */
export interface Decoder<Value> {
  /** What is allowed, in words that fit "expected …". */
  readonly name: string;
  decode(
    value: unknown,
  ): { readonly _tag: "Left"; readonly left: unknown } | { readonly _tag: "Right"; readonly right: Value };
}

export interface Setting<Value> {
  readonly codec: Decoder<Value>;
  readonly fallback: Value;
  readonly description: string;
}

export type Schema = { readonly [key: string]: Setting<unknown> | Schema };

/** A schema's values, with every default filled in. */
export type Resolved<Of> = Of extends Setting<infer Value> ? Value : { readonly [Key in keyof Of]: Resolved<Of[Key]> };

/** A schema's values as users give them: all optional. */
export type Given<Of> =
  Of extends Setting<infer Value> ? Value : { readonly [Key in keyof Of]?: Given<Of[Key]> | undefined };

export const setting = <Value>(
  codec: Decoder<Value>,
  fallback: NoInfer<Value>,
  description: string,
): Setting<Value> => ({
  codec,
  fallback,
  description,
});

export const optional = <Value>(codec: Decoder<Value>, description: string): Setting<Value | undefined> => ({
  codec,
  fallback: undefined,
  description,
});

export const isSetting = (node: Setting<unknown> | Schema): node is Setting<unknown> =>
  typeof node.description === "string";

/** Every section and setting by its dotted key, in the schema's order. */
export const nodesOf = (schema: Schema, prefix = ""): Map<string, Setting<unknown> | Schema> =>
  new Map(
    Object.entries(schema).flatMap(([key, node]) => [
      [prefix + key, node] as const,
      ...(isSetting(node) ? [] : nodesOf(node, `${prefix}${key}.`)),
    ]),
  );

/** The complaint about an unknown key. `known` are the keys it may be a slip for, `allowed` those in its section. */
export const notASetting = (
  key: string,
  value: unknown,
  known: readonly string[],
  allowed: readonly string[],
): string =>
  `${key} (${showValue(value)}) is not a setting${didYouMean(key, known)}; allowed here: ${allowed.join(", ")}`;

/** Fills in defaults. Each complaint names a key, its value and what is allowed. */
export function resolve<Of extends Schema>(
  schema: Of,
  given: unknown,
  complaints: string[],
  prefix = "",
): Resolved<Of> {
  if (given !== undefined && !isFields(given)) {
    complaints.push(`${prefix.slice(0, -1) || "options"}: expected an object, got ${showValue(given)}`);
  }
  const fields = isFields(given) ? given : {};
  for (const key of Object.keys(fields).filter((name) => !Object.hasOwn(schema, name))) {
    complaints.push(notASetting(prefix + key, fields[key], [...nodesOf(schema, prefix).keys()], Object.keys(schema)));
  }
  const entries = Object.entries(schema).map(([key, node]) => {
    const value = fields[key];
    if (!isSetting(node)) return [key, resolve(node, value, complaints, `${prefix}${key}.`)];
    if (value === undefined) return [key, node.fallback];
    const decoded = node.codec.decode(value);
    if (decoded._tag === "Right") return [key, decoded.right];
    complaints.push(`${prefix}${key}: expected ${node.codec.name}, got ${showValue(value)}`);
    return [key, node.fallback];
  });
  return Object.fromEntries(entries);
}

/** A codec for the values that pass `is`. */
export const checked = <Value>(allowed: string, is: (value: unknown) => boolean): t.Type<Value> =>
  new t.Type<Value>(
    allowed,
    (value): value is Value => is(value),
    (value, context) => (is(value) ? t.success(value as Value) : t.failure(value, context)),
    t.identity,
  );
