import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { isFields } from "./json.js";

/** 96 bits of SHA-256: equal fingerprints are taken to be equal messages. */
export const hashText = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 12));

/** The same text for the same JSON data, whatever the order of its keys. */
export const canonicalJson = (data: unknown): string => JSON.stringify(data, sortKeys) ?? "";

const sortKeys = (_key: string, value: unknown): unknown =>
  isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
