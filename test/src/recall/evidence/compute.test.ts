import { expect, it } from "vitest";
import { call, exchange } from "../../tools/support.js";
import { cite, moving } from "./support.js";

const { session } = await moving();
const compute = (question, operands, more = {}) => call(session, "lcm_compute", { question, operands, ...more });

const [deposit, movers, boxes] = [cite(1, "the deposit is €1,850.00"), cite(5, "1.249,90 €"), cite(5, "80,10")];
const [budget, corrected] = [cite(3, "budget is 3000 euros"), cite(9, "budget is 3500 euros")];
const [lease, move] = [
  cite(1, "signed the lease for the Leipzig flat yesterday"),
  cite(5, "Umzug ist am 28. März 2025"),
];

it("adds English and German amounts exactly, also from escaped tool output", async () => {
  const operands = [deposit, movers, boxes, cite(7, 'Van "L": €89.95')];
  const reply = await compute("Was kostet es insgesamt?", operands, { candidate_answer: "Es sind 3.269,95 €." });
  expect(reply).toMatchObject({ operation: "sum", result: "3269.95", unit: "€", result_is_in_candidate_answer: true });
  expect((await compute("Total?", operands, { candidate_answer: "€3,269" })).result_is_in_candidate_answer).toBe(false);
});

it("takes hermes-lcm's spelling of an operand, and cites what lcm_expand can read", async () => {
  const operands = [
    { store_id: 3, span_start: 21, span_end: 31, value: 3000, unit: "EUR" },
    { assertion_id: "lcm:9:12-43" },
  ];
  const reply = await compute("What is the difference?", JSON.stringify(operands));
  expect(reply).toMatchObject({ result: "-500", absolute: "500", formula: "3000 - 3500" });
  expect((await call(session, "lcm_expand", { store_id: reply.operands[0].exact_ref })).content).toMatch(/^3000 euros/);
});

it("counts things once, and adds what is counted", async () => {
  const viewed = [cite(11, "viewed the cellar"), cite(13, "viewed the attic"), cite(13, "the cellar again")];
  const keyed = viewed.map((each, index) => ({ ...each, key: index === 1 ? "attic" : "Cellar" }));
  expect(await compute("How many rooms did I view?", keyed)).toMatchObject({
    operation: "count_distinct",
    result: "2",
  });
  expect((await compute("How often did I view a room?", [...viewed, viewed[0]])).result).toBe("3");
  const chairs = [cite(11, "three old chairs", { unit: "chairs" }), cite(11, "2 chairs", { value: 2 })];
  expect(await compute("How many chairs are gone?", chairs)).toMatchObject({ result: "5", unit: "chairs" });
});

it("reads dates by the day on which they were said", async () => {
  expect(await compute("How many days passed between the lease and the move?", [lease, move])).toMatchObject({
    result: "33",
    from: "2025-02-23",
    to: "2025-03-28",
    whole_weeks: 4,
    whole_months: 1,
  });
  expect((await compute("How many days ago was the move?", [move])).result).toBe("5");
  expect((await compute("Wie lange ist das her?", [move], { question_date: "2025-03-30" })).result).toBe("2");
  const keys = cite(12, "keys come on Friday", { date: "2025-03-14", label: "keys" });
  const events = [{ ...move, label: "Umzug" }, keys, { ...lease, label: "lease" }];
  expect((await compute("In which order?", events)).result).toBe("lease → keys → Umzug");
});

it("gives the latest value, as of a date too", async () => {
  const operands = [corrected, budget].map((each, index) => ({ ...each, value: index ? 3000 : 3500 }));
  expect((await compute("What is the current budget?", operands)).result).toBe("3500");
  expect((await compute("What is the current budget?", operands, { question_date: "2025-03-04" })).result).toBe("3000");
});

it("reads an ambiguous number only as it is told to, and says so", async () => {
  expect((await compute("Total?", [cite(9, "$1,200")])).error).toContain('pass value "1.2" or "1200"');
  const reply = await compute("Total?", [cite(9, "$1,200", { value: 1200 })]);
  expect([reply.result, reply.operands[0].note]).toEqual(["1200", expect.stringContaining("ambiguous")]);
});

it.each([
  ["sum", [deposit, cite(8, "395 km")], "units are mixed (operand 1: €, operand 2: km)"],
  ["sum", [deposit, cite(8, "€15")], "operand 2: €/day"],
  ["sum", [deposit, cite(3, "budget is 9000 euros")], "Operand 2: the quote"],
  ["sum", [{ ...budget, value: 300 }], "the value 300 is not in the quote, which holds 3000"],
  ["sum", [{ ...budget, unit: "USD" }], 'the unit "USD" is not'],
  ["sum", [cite(1, "850.00")], "no number"],
  ["sum", [{ exact_ref: "#3:21-24" }], "no number"],
  ["sum", [move], "no number"],
  ["sum", [cite(8, "€89.95 for the 395 km")], "quote only one"],
  ["sum", [budget, cite(3, "3000")], "cite the same number"],
  ["sum", [cite(99, "x")], "#1 to #14"],
  ["sum", [{ quote: "3000" }], "exact_ref is required"],
  ["sum", [{ exact_ref: "the budget" }], "exact_ref: expected a message number"],
  ["sum", "[]", "at least one"],
  ["sum", Array(51).fill(budget), "at most 50"],
  ["difference", [budget], "two operands"],
  ["count_distinct", [cite(13, "I viewed")], "more than once"],
  ["count_distinct", [cite(13, "the attic", { key: "garage" })], 'the key "garage" is not in the quote'],
  ["latest_fact", [cite(13, "I live in Leipzig", { value: "Dresden" })], "is not in the quote"],
  ["date_interval", [cite(9, "ordered on 03/04/2025")], "2025-03-04 or 2025-04-03"],
  ["date_interval", [cite(12, "on Friday")], "2025-03-07 or 2025-03-14"],
  ["date_interval", [cite(12, "painted last month")], "names no single day"],
  ["date_interval", [{ ...move, date: "2025-03-29" }], "neither in the quote"],
  [undefined, [budget], "Pass operation"],
])("refuses an unsound %s (%#)", async (operation, operands, reason) => {
  expect((await compute("And?", operands, { operation })).error).toContain(reason);
});

it("does not take the recall tools' own traffic for evidence", async () => {
  const { session, say } = await moving();
  await say(
    "2025-04-01",
    ...exchange("c9", "lcm_grep", { query: "rent is 700 euros" }, "No hits for rent is 700 euros"),
  );
  for (const id of [15, 16]) {
    const reply = await call(session, "lcm_compute", { question: "Total?", operands: [cite(id, "700 euros")] });
    expect(reply.error).toContain("not an original");
  }
});
