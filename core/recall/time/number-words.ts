const ENGLISH = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const GERMAN = `null ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn
  siebzehn achtzehn neunzehn`.split(/\s+/);
const ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const GERMAN_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig".split(" ");

function belowHundred(word: string): number | undefined {
  const small = Math.max(ENGLISH.indexOf(word), GERMAN.indexOf(word.replace(/^ein(?:s|e[mnrs]?)$/, "ein")));
  // In a conversation with an agent, "null" is hardly ever the German number.
  if (small >= 0) return word === "null" ? undefined : small;
  const [english = "", englishOnes = "zero"] = word.split(/[- ]/);
  const [german = "", germanOnes = "null"] = word.split("und").reverse();
  const tens = Math.max(ENGLISH_TENS.indexOf(english), GERMAN_TENS.indexOf(german));
  const ones = ENGLISH_TENS.includes(english) ? ENGLISH.indexOf(englishOnes) : GERMAN.indexOf(germanOnes);
  return tens >= 0 && ones >= 0 && ones < 10 ? 20 + 10 * tens + ones : undefined;
}

/** The value of an English number word below 100, or a German one below a million. Lower case. */
export function numberWord(word: string): number | undefined {
  for (const [name, factor] of [
    ["tausend", 1_000],
    ["hundert", 100],
  ] as const) {
    const [before = "", after, ...more] = word.split(name);
    if (after === undefined) continue;
    const [times, rest] = [before ? numberWord(before) : 1, after ? numberWord(after.replace(/^und/, "")) : 0];
    return times === undefined || rest === undefined || more.length > 0 ? undefined : times * factor + rest;
  }
  return belowHundred(word);
}
