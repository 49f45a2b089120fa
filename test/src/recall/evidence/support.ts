import { assistant, exchange, open, user } from "../../tools/support.js";

/** A move to a new flat, talked over on five days. The comments give the message numbers. */
const DAYS = {
  "2025-02-24": [
    user("I live in Hamburg. We signed the lease for the Leipzig flat yesterday, and the deposit is €1,850.00."), // 1
    assistant("Congratulations! I recommend booking the movers early. Do you have a budget?"),
    user("The moving budget is 3000 euros. I prefer a morning slot."), // 3
    assistant("Noted."),
  ],
  "2025-03-03": [
    user("Die Spedition verlangt 1.249,90 € und die Kartons kosten 80,10 Euro. Der Umzug ist am 28. März 2025."), // 5
    ...exchange("c1", "van_quote", { size: "L" }, '{"offer":"Van \\"L\\": \\u20ac89.95","distance":"395 km"}'), // 6, 7
    assistant("A van would be **€89.95** for the 395 km. Insurance is €15 per day."), // 8
  ],
  "2025-03-05": [
    user("Correction: the moving budget is 3500 euros. The sofa was $1,200, ordered on 03/04/2025."), // 9
    assistant("Updated. I will remind you about the sofa."),
  ],
  "2025-03-08": [
    user("I viewed the cellar today. I sold three old chairs, and 2 chairs went to my sister."), // 11
    assistant("Good. The keys come on Friday. The cellar was painted last month."), // 12
  ],
  "2025-03-30": [
    user("I live in Leipzig now. I viewed the attic, and I viewed the cellar again."),
    assistant("Welcome!"),
  ], // 13
};

export async function moving(options = {}) {
  const clock = { now: 0 };
  const engine = await open({ owner: "ada", timeZone: "Europe/Berlin", now: () => clock.now, ...options });
  const session = engine.session("move");
  const history = [];
  const say = async (time, ...messages) => {
    clock.now = Date.parse(time);
    history.push(...messages);
    await session.record(history);
  };
  for (const [day, messages] of Object.entries(DAYS)) await say(`${day}T10:00:00Z`, ...messages);
  clock.now = Date.parse("2025-04-02T10:00:00Z");
  return { engine, session, clock, say };
}

export const cite = (id, quote, more = {}) => ({ exact_ref: `#${id}`, quote, ...more });
