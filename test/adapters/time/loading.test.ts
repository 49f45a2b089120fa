import { expect, it, vi } from "vitest";
import { call, chat, open } from "../../src/tools/support.js";

const loaded = vi.hoisted(() => []);
const watch = vi.hoisted(() => (name) => (original) => {
  loaded.push(name);
  return original();
});
vi.mock("luxon", watch("luxon"));
vi.mock("chrono-node/en", watch("chrono"));

it("loads the date libraries only once a tool needs them", async () => {
  const session = (await open({ timeZone: "Europe/Berlin" })).session("s");
  await session.prepare(chat("What did we do yesterday?"));
  await call(session, "lcm_grep", { query: "yesterday" });
  expect(loaded).toEqual([]);
  await call(session, "lcm_recent", { period: "yesterday" });
  expect(loaded.sort()).toEqual(["chrono", "luxon"]);
});
