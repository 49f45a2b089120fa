import type { Role } from "../transcript/message.js";

// What the index keeps for one term in one text, in 24 bits. It is stored: a change here needs a rebuilt index.
//   0-2    how often the term occurs, less one
//   3-7    the text's length in words, on a logarithmic scale
//   8-9    the message's role
//   10     the term is the name of the message's speaker
//   11-23  a Bloom filter of the words that follow the term

const ROLES: readonly Role[] = ["system", "user", "assistant", "tool"];
const MOST_OCCURRENCES = 8;
const SPEAKER = 1 << 10;

/** The bits that all terms of a text share. */
export function textBits(words: number, role: Role): number {
  const length = Math.max(2, Math.min(words, 0xffff));
  const octave = 31 - Math.clz32(length);
  return ((2 * octave + ((length >> (octave - 1)) & 1)) << 3) | (ROLES.indexOf(role) << 8);
}

export const withOccurrence = (payload: number): number =>
  countIn(payload) < MOST_OCCURRENCES ? payload + 1 : payload;

export const asSpeaker = (payload: number): number => payload | SPEAKER;

/** The two bits that stand for `term` in the payload of the word before it. */
export function followerBits(term: string): number {
  const letters = (term.charCodeAt(0) * 31 + term.charCodeAt(term.length >> 1)) * 31 + term.charCodeAt(term.length - 1);
  const hash = Math.imul(letters * 31 + term.length, 0x9e3779b1) >>> 12;
  const first = hash % 13;
  return (1 << (11 + first)) | (1 << (11 + ((first + 1 + ((hash >> 8) % 12)) % 13)));
}

export const countIn = (payload: number): number => (payload & 7) + 1;

/** Goes up by two each time the length doubles. */
export const lengthClassIn = (payload: number): number => (payload >> 3) & 31;

export const roleIn = (payload: number): Role => ROLES[(payload >> 8) & 3] ?? "system";

export const isSpeakerIn = (payload: number): boolean => (payload & SPEAKER) !== 0;
