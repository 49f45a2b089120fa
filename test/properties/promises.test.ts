import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine } from "../../src/entries/index.js";
import { lastingStore, openSession, readAll } from "../support/engines.js";
import { assistant, chat, promptTokens, realTokens, system, user, wireText } from "../support/messages.js";
import { violations } from "../support/provider-rules.js";
import { play, scenario } from "./simulation.js";

// The seed is fixed, so every property meets the same scenarios, and each is played once.
const recordings = new Map();
const holds = (check) =>
  fc.assert(
    fc.asyncProperty(scenario, async (played) => {
      const name = JSON.stringify(played);
      if (!recordings.has(name)) recordings.set(name, await play(played));
      await check(recordings.get(name), played);
    }),
    { endOnFailure: !process.env.FC_SHRINK },
  );

test("1. lossless: whatever a message holds reads back deep-equal", async () => {
  const extra = fc.anything({
    withBigInt: true,
    withDate: true,
    withNullPrototype: true,
    stringUnit: "binary",
    key: fc.constantFrom("a", "__proto__", "$tidemark", "value"),
  });
  const exotic = fc.oneof(
    extra,
    fc.uint8Array(),
    fc.webUrl().map((url) => new URL(url)),
    fc.constantFrom("\ud83d", "\ufeff\0", Buffer.from("ab"), new Uint8Array([1]).buffer),
  );
  const { engine } = await openSession();
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(exotic, { minLength: 1, maxLength: 4 }), async (values) => {
      const session = engine.session(`chat-${count++}`);
      const messages = values.map((value, index) => ({ ...user(`message ${index}`), custom: value }));
      await session.prepare(messages);
      expect(await readAll(session)).toStrictEqual(messages);
    }),
  );
});

test("2. stored once: under every kind of host, and across restarts", () =>
  holds(({ stored, said }) => expect(stored).toEqual(said)));

test("2. stored once: one edited message is one new message, and the others keep their numbers", () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 25 }), fc.nat(), async (turns, pick) => {
      const { engine, session } = await openSession({ contextWindow: 2_000 });
      const history = [system("Be brief."), ...chat(turns)];
      await session.prepare(history);
      const at = pick % history.length;
      const edited = history.with(at, { ...history[at], content: "Something else entirely." });
      await session.prepare([...edited, user("And now?")]);
      await session.prepare(history);
      expect(await readAll(session)).toEqual([...history, edited[at], user("And now?")]);
      await engine.close();
    }),
  ));

test("2. stored once: a rewind starts a branch, and the old one leaves the view but stays readable", () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 2, max: 30 }), fc.nat(), async (turns, pick) => {
      const { engine, session } = await openSession({ contextWindow: 2_000 });
      const kept = 2 * (pick % turns);
      const history = chat(turns).map((message, index) =>
        index < kept ? message : { ...message, content: `Never use dock_x9. ${message.content}` },
      );
      for (let length = 1; length <= history.length; length += 2) await session.prepare(history.slice(0, length));
      const branch = [user("Let us start over from here."), assistant("Gladly."), user("Go.")];
      const turn = await session.prepare([...history.slice(0, kept), ...branch]);
      expect(JSON.stringify(turn.messages)).not.toContain("dock_x9");
      expect(await readAll(session)).toEqual([...history.slice(0, -1), ...branch]);
      await engine.close();
    }),
  ));

test("3. fits: no view exceeds the window, and a warning names each message that was clipped", () =>
  holds(({ calls }, { contextWindow }) => {
    const warned = new Set();
    for (const { view, turn } of calls) {
      expect(promptTokens(view)).toBeLessThanOrEqual(contextWindow);
      for (const { code, message } of turn.warnings)
        if (code === "MESSAGE_CLIPPED") warned.add(message.match(/\(#\d+\)/)[0]);
      const clipped = JSON.stringify(view).match(/(?<=is archived in )\(#\d+\)/g) ?? [];
      expect(clipped.filter((reference) => !warned.has(reference))).toEqual([]);
    }
  }));

test("4. valid: a strict provider accepts every view", () =>
  holds(({ calls }) => expect(calls.flatMap(({ view }) => violations(view))).toEqual([])));

test("5. cache-stable: between compactions each view extends the last, and the host's objects are untouched", () =>
  holds(({ calls, preamble }) => {
    for (const [index, { input, snapshot, view, turn }] of calls.entries()) {
      const previous = turn.compaction ? preamble : (calls[index - 1]?.view ?? preamble);
      expect(JSON.stringify(view.slice(0, previous.length))).toBe(JSON.stringify(previous));
      expect(input).toStrictEqual(snapshot);
    }
  }));

test("6. on task: the current request is in every view, word for word", () =>
  holds(({ calls }, { contextWindow }) => {
    for (const { view, request } of calls.filter((call) => realTokens(call.request) < contextWindow / 3)) {
      expect(view.some((message) => message.role === "user" && wireText(message).includes(request))).toBe(true);
    }
  }));

test("7. deterministic: the same calls give the same bytes, with or without restarts", () =>
  holds(async ({ calls }, played) => {
    const again = await play({ ...played, steps: played.steps.map((step) => ({ ...step, restart: !step.restart })) });
    expect(JSON.stringify(again.calls.map(({ turn }) => turn))).toBe(JSON.stringify(calls.map(({ turn }) => turn)));
  }));

test("8. fails safe: a compaction that is aborted, or that the store refuses, leaves the view as it was", () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 8, max: 20 }), fc.constantFrom("abort", "store"), async (turns, failure) => {
      const lasting = lastingStore();
      const controller = new AbortController();
      let isFailing = false;
      const open = async () => {
        const real = await lasting.open();
        const failing = {
          read(...args) {
            if (isFailing && failure === "abort" && args[1] === "message") controller.abort();
            return real.read(...args);
          },
          append: (change) =>
            isFailing && failure === "store" ? Promise.reject(new Error("disk on fire")) : real.append(change),
        };
        return new Proxy(real, { get: (target, key) => failing[key] ?? target[key] });
      };
      const events = [];
      const { session } = await openSession({
        contextWindow: 50_000,
        store: { open },
        onEvent: (event) => events.push(event),
      });
      const history = [...chat(turns), user("Next?")];
      const before = await session.prepare(history);
      isFailing = true;
      await expect(session.compact(history, { signal: controller.signal })).rejects.toThrow(
        failure === "abort" ? "aborted" : "disk on fire",
      );
      isFailing = false;
      expect(await session.prepare(history)).toEqual(before);
      expect(events).toEqual([]);
      expect((await session.compact(history)).compaction.method).toBe("brief");
      await lasting.dispose();
    }),
    { numRuns: 15 },
  ));

test("9. private: nothing reads across owners, whatever the names", () => {
  const name = fc.oneof(
    fc.constantFrom("a", "a:b", "b", '","', "%", "\0", "\ud800", "\ufffd"),
    fc.string({ minLength: 1, unit: "binary" }),
  );
  const key = fc.record({ owner: fc.option(name, { nil: undefined }), id: name });
  return fc.assert(
    fc.asyncProperty(key, key, async (theirs, mine) => {
      fc.pre(theirs.owner !== mine.owner || (mine.owner === undefined && theirs.id !== mine.id));
      const engine = await createEngine({ contextWindow: 4_000, tools: "all" });
      const session = engine.session(mine.id, { owner: mine.owner });
      await session.prepare([user("My locker is open.")]);
      const alone = await session.search("locker", { scope: "all" });
      await engine
        .session(theirs.id, { owner: theirs.owner })
        .prepare([user("The locker code is zebra4411."), assistant("Locker noted.")]);

      expect(await session.search("locker", { scope: "all" })).toEqual(alone);
      expect(await readAll(session)).toEqual([user("My locker is open.")]);
      for (const tool of session.tools) {
        for (const args of [{}, { query: "locker" }, { session_id: theirs.id }, { store_id: `${theirs.id}#1` }]) {
          expect(await tool.execute(args)).not.toContain("zebra4411");
        }
      }
      await engine.close();
    }),
    { numRuns: 25 },
  );
});
