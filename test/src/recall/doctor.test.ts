import { expect, it } from "vitest";
import { memoryStore } from "../../../adapters/storage/memory-store.js";
import { openRuntime } from "../../../src/engine/runtime.js";
import { diagnoseStore } from "../../../src/recall/doctor.js";
import { call, chat, compacted, exchange, open } from "../tools/support.js";

const key = { owner: "ada", id: "main" };

/** A compacted session on a store that can be made to lose rows and to report damage. */
async function damageable() {
  const real = await memoryStore().open();
  const faults = { lost: "", check: [] };
  const overrides = {
    read: async (...args) => (await real.read(...args)).filter(({ kind, id }) => `${kind} ${id}` !== faults.lost),
    check: async () => faults.check,
  };
  const connection = new Proxy({}, { get: (_, name) => overrides[name] ?? real[name]?.bind(real) });
  const store = { open: async () => connection };
  const edit = async (kind, id, change) =>
    real.put(key, [{ kind, id, body: change((await real.read(key, kind, id, id))[0].body) }]);
  return { ...(await compacted({ store })), real, faults, edit, store };
}

it("finds nothing wrong with redacted, ignored, branched and recalled messages", async () => {
  const session = (await open({ redact: ["password_assignment"], ignoreMessages: ["heartbeat"] })).session("s");
  const history = [
    ...chat("password=hunter2hunter2", "heartbeat\nok", "Go."),
    ...exchange("1", "lcm_grep", { query: "go" }, "Go."),
  ];
  await session.compact(history);
  await session.prepare(chat("Something else."));
  expect(await call(session, "lcm_doctor")).toEqual({ healthy: true, sessions: 1, messages: 6, findings: [] });
});

it.each([
  ["MISSING_ROW", ({ faults }) => Object.assign(faults, { lost: "message 7" })],
  ["MISSING_ROW", ({ faults }) => Object.assign(faults, { lost: "compaction 1" })],
  ["LOG_GAP", ({ faults }) => Object.assign(faults, { lost: "log 1" })],
  ["UNREADABLE_ROW", ({ edit }) => edit("message", 7, (body) => body.slice(0, 20))],
  ["UNREADABLE_ROW", ({ edit }) => edit("log", 1, () => "{}")],
  ["FINGERPRINT_MISMATCH", ({ edit }) => edit("message", 7, (body) => body.replace("7741", "7742"))],
  ["BROKEN_NODE", ({ faults }) => Object.assign(faults, { lost: "summary 1" })],
  ["ORPHAN_NODE", ({ edit }) => edit("summary", 3, (body) => body.replace('"children":[1,2]', '"children":[2]'))],
])("finds %s", async (code, damage) => {
  const setup = await damageable();
  expect((await call(setup.session, "lcm_doctor")).healthy).toBe(true);
  await damage(setup);
  const { healthy, findings } = await call(setup.session, "lcm_doctor", { repair: true });
  expect([healthy, findings.map((finding) => finding.code)]).toEqual([false, expect.arrayContaining([code])]);
});

it("rebuilds an index that is out of step, but only when asked", async () => {
  const { session, real } = await damageable();
  const before = await session.search("dock code");
  await real.reindex(key, []);
  expect(await call(session, "lcm_doctor")).toMatchObject({
    healthy: false,
    findings: [{ code: "INDEX_OUT_OF_STEP" }],
  });
  expect(await session.search("dock code")).toEqual([]);
  expect(await call(session, "lcm_doctor", { repair: true })).toMatchObject({
    healthy: true,
    findings: [{ repaired: true }],
  });
  expect(await session.search("dock code")).toEqual(before);
  expect((await call(session, "lcm_doctor")).findings).toEqual([]);
});

it("gives the store's own report to operators, and not to a model", async () => {
  const { engine, session, faults, store } = await damageable();
  await engine.session("payroll", { owner: "bob" }).record(chat("Hi."));
  faults.check = ['Session "payroll" has a torn page.'];
  const reply = await call(session, "lcm_doctor");
  expect([reply.healthy, JSON.stringify(reply).includes("payroll")]).toEqual([false, false]);
  expect(await diagnoseStore(await openRuntime({ store }))).toMatchObject({
    sessions: 2,
    messages: 126,
    findings: [{ message: faults.check[0] }],
  });
});
