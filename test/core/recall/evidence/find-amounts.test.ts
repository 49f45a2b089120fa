import fc from "fast-check";
import { expect, it } from "vitest";
import { showDecimal } from "../../../../core/recall/evidence/decimal.js";
import { findAmounts } from "../../../../core/recall/evidence/find-amounts.js";

const read = (text) =>
  findAmounts(text)
    .map(({ readings, unit }) => `${readings.map(showDecimal).join("|")}${unit ? ` ${unit}` : ""}`)
    .join("; ");

it.each([
  ["It was $1,200.50.", "1200.50 $"],
  ["Es waren 1.200,50 €.", "1200.50 €"],
  ["EUR 12,5 und 80,- Euro", "12.5 €; 80 €"],
  ["CHF 1'250.00", "1250.00 CHF"],
  ["1\u202f200\u00a0€", "1200 €"],
  ["1,200 or 1.200", "1.200|1200; 1.200|1200"],
  ["0,125 kg, 1234.567 km, 1,200,000", "0.125 kg; 1234.567 km; 1200000"],
  ["a refund of -$40, $-5 and −3 °C", "-40 $; -5 $; -3 °C"],
  ["- 40 dollars", "40 $"],
  ["$2.5k, 3 million, 1,5 Mio. Euro", "2500.0 $; 3000000; 1500000.0 €"],
  ["twenty-one days, einundzwanzig Tage, zweihundertfünfzig Euro", "21 days; 21 days; 250 €"],
  ["two hundred dollars and three dozen", "200 $; 36"],
  ["$50 per night, 90 €/Nacht, 30 km/h", "50 $/night; 90 €/Nacht; 30 km/h"],
  ["$20 a month, minus 5 euros, 50 per cent", "20 $/month; -5 €; 50 %"],
  ["$20 CAD and A$30", "20 CAD; 30 AUD"],
  ["15% of 2GB, .5 h, a 3-day trip", "15 %; 2 GB; 0.5 h; 3 days"],
  ["HAT229, INV-2041, v1.2.3, 10.0.0.1, #17, 11:30, 2025-03-01, 5-10 km, 1/2, 3rd, 7f3a", ""],
  ["two hundred and fifty, two and a half, $5m, null", ""],
])("reads %s", (text, amounts) => {
  expect(read(text)).toBe(amounts);
});

it("reads any amount of money exactly, in English and in German", () => {
  fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 20n), fc.nat(99), fc.constantFrom("en", "de"), (whole, cents, language) => {
      const fraction = String(cents).padStart(2, "0");
      const text = `${whole.toLocaleString(language)}${language === "en" ? "." : ","}${fraction}`;
      expect(read(`paid ${text} EUR.`)).toBe(`${whole}.${fraction} €`);
    }),
  );
});
