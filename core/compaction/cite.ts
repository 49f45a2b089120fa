import { type NumberedMessage, textOf } from "../transcript/message.js";
import { hasId, type Ranges } from "../transcript/ranges.js";
import { isRequest } from "../transcript/request.js";

const REFERENCE = /\(#(\d{1,15})\)/g;
const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_./-]{0,200}[\p{L}\p{N}_])?/gu;
/** Identifiers, paths and numbers: words that a model can only have copied. */
const NAME = /^(?=.{4}).*(?:[\d_./]|\p{Ll}\p{Lu})/u;
/** So many words in a row are a quotation. */
const PHRASE_WORDS = 4;
const MOST_REQUESTS = 12;

/** Respells each `(#N)` that names no message of `known`, such as a pull request's, so that it is no reference. */
export const checkReferences = (text: string, known: Ranges): string =>
  text.replace(REFERENCE, (reference, id) => (hasId(known, Number(id)) ? reference : `(no. ${id})`));

/**
 * A model that writes a handoff sees no message numbers. This ends each line with the `(#N)` of the first message that
 * holds its rarest name or phrase, and lists the user's messages.
 */
export function citeSources(handoff: string, messages: readonly NumberedMessage[]): string {
  const lines = handoff.split("\n").map((text) => ({
    text,
    keys: text.startsWith("#") || text.includes("(#") ? [] : [...keysOf(text, () => true)],
  }));
  const holders = new Map(lines.flatMap(({ keys }) => keys.map((key): [string, number[]] => [key, []])));
  const words = new Set(handoff.toLowerCase().match(WORD));
  for (const message of messages) {
    for (const key of keysOf(textOf(message), (word) => words.has(word))) holders.get(key)?.push(message.id);
  }
  const cited = lines.map(({ text, keys }) => {
    const [rarest] = keys
      .map((key) => holders.get(key) ?? [])
      .filter((ids) => ids.length > 0)
      .sort((a, b) => a.length - b.length);
    return rarest ? `${text} (#${rarest[0]})` : text;
  });
  const requests = messages.filter(isRequest).map(({ id }) => `(#${id})`);
  const listed = [...requests.slice(0, 1), ...requests.slice(1).slice(1 - MOST_REQUESTS)];
  return [...cited, ...(listed.length > 0 ? ["## User messages", listed.join(" ")] : [])].join("\n");
}

/** The names and phrases of `text` that are made of wanted words, in lower case. */
function keysOf(text: string, isWanted: (word: string) => boolean): Set<string> {
  const keys = new Set<string>();
  let run: string[] = [];
  for (const [spelled] of text.matchAll(WORD)) {
    const word = spelled.toLowerCase();
    run = isWanted(word) ? [...run.slice(1 - PHRASE_WORDS), word] : [];
    if (run.length > 0 && NAME.test(spelled)) keys.add(word);
    if (run.length === PHRASE_WORDS) keys.add(run.join(" "));
  }
  return keys;
}
