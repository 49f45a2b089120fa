import { expect, test } from "vitest";
import { call, open, refs, user } from "./support.js";

// In Berlin, the clocks go forward in the night to 30 March 2025, which so has 23 hours.
const TIMES = ["2025-03-29T22:59:59Z", "2025-03-29T23:00:00Z", "2025-03-30T21:59:59Z", "2025-03-30T22:00:00Z"];

async function sessionIn(timeZone) {
  let now: number;
  const session = (await open({ timeZone, now: () => now })).session("s");
  const messages = [];
  for (const time of TIMES) {
    now = Date.parse(time);
    messages.push(user(`The ferry leaves from pier ${messages.length + 1}.`));
    await session.record(messages);
  }
  return session;
}

test.each([
  ["UTC", "2025-03-30", "2025-03-30", ["#3", "#4"]],
  ["Europe/Berlin", "2025-03-30", " 2025-03-30 ", ["#2", "#3"]],
  ["Europe/Berlin", "2025-03-29T23:59:59", "2025-03-30 00:00", ["#1", "#2"]],
  ["Europe/Berlin", "2025-03-30T23:59", "2025-03-30T24:00", ["#3", "#4"]],
  ["Europe/Berlin", "2025-03-29T23:00Z", "2025-03-30T23:00+01:00", ["#2", "#3", "#4"]],
  ["Asia/Kolkata", "2025-03-30T04:30", "2025-03-31T03:29:59.5", ["#2", "#3"]],
])("in %s, every filter from %s to %s finds %j", async (timeZone, from, to, expected) => {
  const session = await sessionIn(timeZone);
  const lists = [
    (await call(session, "lcm_grep", { query: "ferry", time_from: from, time_to: to })).results,
    (await call(session, "session_search", { query: "ferry", after: from, before: to })).results,
    (await call(session, "lcm_load_session", { session_id: "s", time_from: from, time_to: to })).messages,
  ];
  for (const list of lists) expect(refs(list).sort()).toEqual(expected);
  const { total } = await call(session, "lcm_query_state", { subject_key: "ferry", as_of: to });
  expect(`#${total}`).toBe(expected.at(-1));
});
