import fc from "fast-check";
import { expect, test } from "vitest";
import { eachTerm } from "../../../core/recall/each-term.js";
import { sightings } from "../../../core/recall/sightings.js";

const PIECES = [
  ..."hop sensib happ relat bought went children HTTP User 42 ü ｆ ß 猫 _ - . \u00ad".split(" "),
  ..."a b e i l s y ed en ies ing ly ility ational ization iveness".split(" "),
];
const name = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
const gap = " ".repeat(500);

test("every term of a name is sighted, and the empty text around it is passed over", () => {
  fc.assert(
    fc.property(name, (spelling) => {
      const text = `${gap}${spelling}${gap}`;
      eachTerm(text, (term, start, end) => {
        const [stretch] = sightings([term], 100)(text);
        expect([stretch.start <= start, stretch.end >= end, stretch.terms]).toEqual([true, true, [term]]);
        if (/^\w+$/.test(term)) expect(stretch.end - stretch.start).toBeLessThan(500);
      });
    }),
    { numRuns: 3_000 },
  );
});

test("places that are close share a stretch", () => {
  expect([...sightings(["port", "quay"], 10)(`port quay${gap}Ports`)]).toEqual([
    { start: 0, end: 20, terms: ["port", "quay"] },
    { start: 499, end: 514, terms: ["port"] },
  ]);
});
