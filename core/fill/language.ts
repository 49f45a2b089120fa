import { type Message, proseOf } from "../transcript/message.js";
import { isRequest, spokenText } from "../transcript/request.js";

export type Language = "en" | "de";

/** Frequent words that the other language lacks, and that are rare in code and in their neighbours. */
const words = (list: string) => new Set(list.split(" "));
const GERMAN = words(
  "der das und ist nicht ich wir sie ein eine einen einem mit für auf zu zum zur von dem im bitte danke auch noch wie " +
    "aber oder wenn dass sind habe haben kann kannst können soll mir mich uns bei nach jetzt weiter nein mach schon",
);
const ENGLISH = words(
  "the and is not we you with for of to from please thanks how what but or that this are have can should my it yes now",
);

export const RECENT_REQUESTS = 8;
/** People write before and after what they paste. */
const EDGE_CHARS = 300;

/** German if the latest requests are mostly that, else English. */
export function languageOf(messages: readonly Message[]): Language {
  const requests = messages.filter(isRequest).slice(-RECENT_REQUESTS);
  const lead = requests.reduce((sum, request) => sum * 0.8 + Math.sign(germanLead(spokenText(proseOf(request)))), 0);
  return lead > 0 ? "de" : "en";
}

function germanLead(text: string): number {
  const edges = text.length > 2 * EDGE_CHARS ? `${text.slice(0, EDGE_CHARS)} ${text.slice(-EDGE_CHARS)}` : text;
  const found = edges.toLowerCase().split(/[^\p{L}]+/u);
  return found.reduce((lead, word) => lead + Number(GERMAN.has(word)) - Number(ENGLISH.has(word)), 0);
}
