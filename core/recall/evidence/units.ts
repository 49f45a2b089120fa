import { stem } from "../stem.js";

/** Each unit's name, then its other spellings. Units are never converted, so "h" and "min" do not mix. */
const CURRENCIES = `$|us$|usd|dollar|dollars €|eur|euro|euros £|gbp ¥|jpy|yen CHF|franken|francs CAD|c$|ca$ AUD|a$|au$
  NZD|nz$ ₹|inr|rupees CNY|rmb|yuan cent|cents|ct`;
const MEASURES = `%|percent|prozent ms|millisecond|milliseconds s|sec|secs|second|seconds|sekunde|sekunden
  min|mins|minute|minutes|minuten h|hr|hrs|hour|hours|std|stunde|stunden days|day|tag|tage|tagen
  weeks|week|woche|wochen months|month|monat|monate|monaten years|year|jahr|jahre|jahren
  km|kilometer|kilometers|kilometre|kilometres|kilometern m|meter|meters|metre|metres|metern cm mm miles|mile|mi|meilen
  ft|foot|feet kg|kilo|kilos|kilogram|kilograms|kilogramm g|gram|grams|gramm lb|lbs l|liter|liters|litre|litres ml
  KB MB GB TB KiB MiB GiB TiB kWh °C °F`;

const table = (units: string): Map<string, string> =>
  new Map(
    units.split(/\s+/).flatMap((unit) => {
      const spellings = unit.split("|");
      return spellings.map((spelling): [string, string] => [spelling.toLowerCase(), spellings[0] ?? ""]);
    }),
  );

const currencies = table(CURRENCIES);
const measures = table(MEASURES);

export const currencyOf = (word: string): string | undefined => currencies.get(word.toLowerCase());

/** The name of a currency or a measure. */
export const knownUnit = (word: string): string | undefined =>
  currencyOf(word) ?? measures.get(word.toLowerCase().replace(" ", ""));

/** The same for all spellings of a unit, and for "ticket" and "tickets". */
export const unitKey = (unit: string): string =>
  unit
    .split("/")
    .map((word) => knownUnit(word.trim()) ?? stem(word.trim()))
    .join("/");
