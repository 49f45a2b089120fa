import type { Unreadable } from "../../core/ports/format.js";
import { showValue } from "../../core/problem.js";
import { type Fields, isFields } from "../../core/transcript/json.js";
import type { Message } from "../../core/transcript/message.js";

// Small checked reads, so that a format's decoder says only what its shape is.

class Refusal implements Unreadable {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {}
}

export function refuse(path: string, reason: string): never {
  throw new Refusal(path, reason);
}

export const expected = (path: string, what: string, value: unknown): never =>
  refuse(path, `expected ${what}, got ${showValue(value)}`);

export const fieldsAt = (path: string, value: unknown): Fields =>
  isFields(value) ? value : expected(path, "an object", value);

export const stringAt = (path: string, value: unknown): string =>
  typeof value === "string" ? value : expected(path, "a string", value);

/** Reads each object of an optional array. */
export function eachAt<Item>(
  path: string,
  value: unknown,
  read: (fields: Fields, path: string) => Item | Item[],
): Item[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) return expected(path, "an array", value);
  return value.flatMap((item, index) => read(fieldsAt(`${path}[${index}]`, item), `${path}[${index}]`));
}

/** Makes a format's `decode` from a function that uses the reads above. */
export const decoder =
  (read: (message: Fields) => Message) =>
  (data: unknown): Message | Unreadable => {
    try {
      return read(fieldsAt("", data));
    } catch (error) {
      if (error instanceof Refusal) return error;
      // Fields that a decoder only passes on are not checked one by one.
      if (error instanceof TypeError) return { path: "", reason: `a field has the wrong type (${error.message})` };
      throw error;
    }
  };
