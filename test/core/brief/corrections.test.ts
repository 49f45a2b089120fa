import { describe, expect, it } from "vitest";
import { assistant, briefOver, call, routine, section, user } from "./conversation.js";

const goal = user("Organise the spring conference.");
const BUDGETS = Array.from({ length: 18 }, (_, step) => 60 + step * 20);

describe.each([
  ["within a stretch", (first, second, options) => briefOver([[...first, ...routine(6), ...second]], options)],
  ["across stretches", (first, second, options) => briefOver([[...first, ...routine(6)], second], options)],
])("%s", (_, over) => {
  /** Checks that some budget shows `old`, and that none shows it alone. */
  function expectTied(first, second, old, current) {
    const texts = [...BUDGETS, 2000].map((maxTokens) => over(first, [...second, ...routine(6, 6)], { maxTokens }));
    const showing = texts.filter((text) => text.includes(old));
    expect(showing).not.toEqual([]);
    for (const text of showing) expect(text).toContain(current);
  }

  it.each([
    ["Print 500 badges.", "Could you please ask the printer for 650 badges while you are at it?", "500", "650"],
    ["The sponsor pays 12,000 euros.", "Sadly they wrote again, and so I can count on 9,500 euros.", "12,000", "9,500"],
    [
      "My member id is 4471902.",
      "Oh dear, I misread the little card in my wallet, it says 4471920.",
      "4471902",
      "4471920",
    ],
    [
      "Doors open on 14 April.",
      "I mixed that up with something else, it is the 16th, not the 14th.",
      "14 April",
      "16th",
    ],
    [
      "Die Probe ist am 3. Mai.",
      "Kannst du bitte allen sagen, dass wir uns erst am 9. Mai treffen?",
      "3. Mai",
      "9. Mai",
    ],
    ["预算是8万元。", "请帮我重新算一下，我们商量之后觉得最多只能花6万。", "8万", "6万"],
    ["参加者は40名です。", "先方から連絡がありましたので、65名で手配してください。", "40名", "65名"],
  ])("%s is never shown without its correction", (stated, corrected, old, current) => {
    expectTied([goal, user(stated)], [user(corrected)], old, current);
  });

  it("nor is a value in the first request", () => {
    const first = user("Organise the spring conference. It starts on 14 April.");
    expectTied([first], [user("Please tell the venue that we have to begin on 21 April.")], "14 April", "21 April");
  });

  it("nor is an action without the one that changed it", () => {
    const booked = call("book_hall", { hall: "Aula", day: "2031-04-14" }, "confirmed");
    const moved = call("rebook_hall", { hall: "Aula", day: "2031-04-21" }, `confirmed, ${"and so forth ".repeat(9)}`);
    expectTied([goal, ...booked], moved, "04-14", "04-21");
  });

  it("an early record of a long series can still be shown", () => {
    const series = Array.from({ length: 60 }, (_, n) => user(`Room ${n + 100} seats ${n + 20} people.`));
    const first = [goal, user("Room Orchid seats 12 people.")];
    expect(over(first, series, { maxTokens: 250, focus: "Orchid" })).toContain("Orchid seats 12");
  });

  const openAfter = (point, ...later) => section(over([goal, point], later), "Open");

  it.each([
    ["I haven't added the progress logging yet.", "Progress is now logged for each talk."],
    ["The deposit has not gone through yet.", "The deposit went through this time. It should show by Monday."],
    ["Die Einladung der Redner ist noch offen.", "Die Einladung ging heute an alle Redner."],
  ])("%s is no longer open once it is reported on", (point, report) => {
    expect(openAfter(assistant(point))).toContain(point);
    expect(openAfter(assistant(point), assistant(report))).toBe("");
  });

  it.each([
    assistant("Next, I'll print the name badges."),
    assistant("The name badges should be blue."),
    user("Please print the name badges."),
  ])("a promise, a wish or a request closes nothing (%#)", (later) => {
    expect(openAfter(assistant("The name badges are not printed yet."), later)).toContain("badges");
  });

  it("an echo does not close the user's point", () => {
    const point = user("We still need to insure the rented projectors.");
    expect(openAfter(point, assistant("Noted: insure the rented projectors."))).toContain("projectors");
  });

  it("a list is open until each item is reported on", () => {
    const list = assistant("Remaining:\n- order the lunch boxes\n- sign the hall contract");
    const [lunch, hall] = [assistant("Ordering the lunch boxes is done."), assistant("The hall contract is signed.")];
    expect(openAfter(list, lunch)).toContain("hall contract");
    expect(openAfter(list, lunch, hall)).toBe("");
  });

  it("a long sentence can state an open point, and a bare retort cannot", () => {
    expect(openAfter(assistant("I have not sent the floor plan to the fire brigade yet."))).toContain("floor plan");
    expect(openAfter(assistant("Not quite yet."))).toBe("");
  });
});

describe("a correction removes", () => {
  const briefOf = (...texts) => briefOver([[goal, ...texts.flatMap((text) => [user(text), assistant("Noted.")])]]);
  const budgets = ["The hall budget is 500 euros.", "The food budget is 900 euros."];

  it.each([
    [[...budgets, "Actually, the hall budget is 650 euros."], "500", "900"],
    [[...budgets, "Actually, the hall budget is 650."], "500", "900"],
    [["会场的预算是500元。", "餐饮的预算是900元。", "更正：会场的预算是650元。"], "500", "900"],
  ])("only what it restates: %j", (texts, corrected, other) => {
    expect(briefOf(...texts)).not.toContain(corrected);
    expect(briefOf(...texts)).toContain(other);
  });

  it.each([
    "Actually, the music budget is 650 euros.",
    "Actually, the budget is 650 euros.",
    "No, the hall budget is not 650 euros.",
  ])("nothing in %j", (text) => expect(briefOf(...budgets, text)).toMatch(/500.*900/s));
});
