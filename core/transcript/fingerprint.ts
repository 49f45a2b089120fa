import { sha256 } from "js-sha256";
import { isFields } from "./json.js";

/** SHA-256 of a text as UTF-8, in hex. */
export const sha256Of = (text: string): string => sha256(text.toWellFormed());

/** 96 bits of SHA-256: equal fingerprints are taken to be equal messages. */
export const hashText = (text: string): string => sha256Of(text).slice(0, 24);

/** The same text for the same JSON data, whatever the order of its keys. */
export const canonicalJson = (data: unknown): string => JSON.stringify(withSortedKeys(data)) ?? "";

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, withSortedKeys(value[key])]),
  );
}
