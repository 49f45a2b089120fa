import { limits } from "../limits.js";

export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Room for a message at the limit: its stored form may be twice as deep, and a request or a file wraps it. */
const MOST_LEVELS = 2 * limits.nesting + 16;

/** The parsed value, or undefined if `text` is not JSON or is nested too deeply to be walked. */
export function parseJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    return isWithin(value, MOST_LEVELS) ? value : undefined;
  } catch {
    return undefined;
  }
}

const isWithin = (value: unknown, depth: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth > 0 && Object.values(value).every((item) => isWithin(item, depth - 1)));

/** What an item of a list is the value of: the flag before it, as among a command's arguments, or else the list's key. */
export function keyOfItem(items: readonly unknown[], index: number, key: string): string {
  const before = items[index - 1];
  return typeof before === "string" && /^--[\w-]{1,60}$/.test(before) ? before : key;
}

/** A copy with `change` applied to every string value. Keys are left alone. */
export function mapStrings(value: Json, change: (text: string, key: string) => string, key = ""): Json {
  if (typeof value === "string") return change(value, key);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => mapStrings(item, change, keyOfItem(value, index, key)));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, change, name)]));
}
