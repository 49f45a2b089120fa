import { stemmer } from "stemmer";

/** English forms that no suffix rule leads back to their word. Those with a common second meaning are left out. */
const IRREGULAR = new Map(
  `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children,
  choose chose chosen,come came,draw drew drawn,drink drank,drive drove driven,eat ate eaten,feel felt,fight fought,
  find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go went gone goes,
  grow grew grown,hear heard,hide hid hidden,hold held,keep kept,know knew known,lose lost,make made,mean meant,meet met,
  pay paid,ride rode ridden,run ran,say said,see saw seen,sell sold,send sent,sing sang sung,sit sat,sleep slept,
  speak spoke spoken,spend spent,stand stood,steal stole stolen,swim swam,take took taken,teach taught,tell told,
  think thought,throw threw thrown,understand understood,wear wore worn,win won,woman women,write wrote written`
    .split(",")
    .map((forms) => forms.trim().split(" "))
    .flatMap(([word = "", ...forms]) => forms.map((form) => [form, word] as const)),
);

const IRREGULAR_FORMS = new Map<string, string[]>();
for (const form of IRREGULAR.keys()) {
  IRREGULAR_FORMS.set(withoutEnding(form), [...(IRREGULAR_FORMS.get(withoutEnding(form)) ?? []), form]);
}

export const LONGEST_TERM = 64;

/** Accents on Latin, Greek and Cyrillic letters, and invisible characters. Marks that other scripts spell with stay. */
const IGNORED = /[\u0300-\u036f]|[\ufe00-\ufe0f]|[\s\u00ad\u200c\u200d]/g;

const MOST_REMEMBERED = 30_000;
/** Stemming is slow, and new identifiers are mostly made of known words. */
const remembered = new Map<string, string>();

/** The term for a word: without case, accents or inflection. */
export function stem(word: string): string {
  const folded = /^[!-~]*$/.test(word)
    ? word.toLowerCase()
    : word.normalize("NFKD").toLowerCase().replace(IGNORED, "").replaceAll("ß", "ss").replaceAll("ς", "σ");
  if (folded.length > LONGEST_TERM) return folded.slice(0, LONGEST_TERM).toWellFormed();
  if (!/^[a-z]+$/.test(folded)) return folded;
  const known = remembered.get(folded);
  if (known !== undefined) return known;
  const term = withoutEnding(folded);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(folded, term);
  return term;
}

/** Every word in ASCII whose term is `term` begins with one of these. Stemming changes no letter but a last e, i or l. */
export const beginningsOf = (term: string): string[] => [
  term.replace(/(?<=.)(?:le|[eil])$/, ""),
  ...(IRREGULAR_FORMS.get(term) ?? []),
];

function withoutEnding(word: string): string {
  const english = stemmer(IRREGULAR.get(word) ?? word);
  // German and Dutch plurals and infinitives.
  return english.length > 6 && english.endsWith("en") ? stemmer(english.slice(0, -2)) : english;
}
