import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ANSWER, FACT, SUMMARY_MARK, TASK } from "../hosts/provider/index.mjs";
import { EXAMPLE, makeHome, tidemark, useProvider } from "./run-hermes.mjs";

/** Hermes refuses a window under 64K, so it is told to compact where it would in one of 16K. */
const SMALL = "compression:\n  threshold_tokens: 11250\n";
const FEW_STEPS = 25;

const percent = (share) => `${(share * 100).toFixed(1)}%`;
/** The task, a call and a result for each step (two results for each seventh), the recall and the answer. */
const messagesAfter = (steps) => 1 + steps * 2 + Math.floor(steps / 7) + 3;

function assertSound(provider, answer) {
  const { rejected, withoutTask } = provider.report();
  assert.deepEqual(rejected, []);
  assert.equal(withoutTask, 0);
  assert.ok(answer.includes(ANSWER), answer);
}

async function assertLoop(t, provider, home, answer, steps) {
  const { turns, summaries, reuse, largest } = provider.report();
  t.diagnostic(`reuse ${percent(reuse)}, largest request ${largest}`);
  assertSound(provider, answer);
  assert.deepEqual([turns, summaries], [steps + 2, 0]);
  assert.ok(reuse >= 0.85, `only ${reuse} of the input was a reused prefix`);
  const sessions = await home.sessions();
  assert.deepEqual(
    sessions.map(({ owner, messages }) => [owner, messages]),
    [["local", messagesAfter(steps)]],
  );
  assert.ok((await tidemark("show", String(messagesAfter(steps)), ...home.archive)).includes(ANSWER));
}

async function startAgent(home, provider, id, options = {}, call = home.drive()) {
  const tools = await call("start", id, { base_url: `${provider.url}/v1`, ...options });
  return Object.assign(call, { tools });
}

describe("Hermes Agent", { concurrency: 2 }, () => {
  test("the hermes command compacts as the example's settings say, with its usual tools", async (t) => {
    const provider = await useProvider(t, { steps: 50 });
    const home = await makeHome(t, provider, EXAMPLE);
    await assertLoop(t, provider, home, await home.hermes("chat", "--quiet", "--query", TASK), 50);
    assert.ok(provider.report().largest < 42_000);
    assert.ok(JSON.parse(await tidemark("status", "--json", ...home.archive))[0].compactions > 0);
  });

  test("200 steps fit a provider's window of 16K", async (t) => {
    const provider = await useProvider(t, { window: 16_000 });
    const home = await makeHome(t, provider, SMALL);
    const agent = await startAgent(home, provider, "chat-42");
    assert.deepEqual(agent.tools.toSorted(), [
      "inspect",
      "lcm_expand",
      "lcm_grep",
      "lcm_load_session",
      "session_search",
    ]);
    const { answer, messages } = await agent("say", TASK);
    await assertLoop(t, provider, home, answer, 200);
    assert.match(JSON.stringify(messages[0]), /Summary of messages #/);

    await t.test("and what Hermes reloads from its database is not archived again", async () => {
      await startAgent(home, provider, "chat-42", {}, agent);
      assert.match((await agent("say", "Thank you.")).answer, /^Noted/);
      assert.equal((await home.sessions())[0].messages, messagesAfter(200) + 2);
      assert.deepEqual(provider.report().rejected, []);
    });
  });

  for (const [strategy, api_mode] of [
    ["warm", "chat_completions"],
    ["warm", "anthropic_messages"],
    ["auxiliary", "chat_completions"],
  ]) {
    test(`${strategy} summaries over ${api_mode} are written by the model, unseen`, async (t) => {
      const provider = await useProvider(t, { steps: FEW_STEPS });
      const config = `${SMALL}  in_place: ${strategy === "warm"}\ntidemark:\n  strategy: ${strategy}\n`;
      const home = await makeHome(t, provider, config);
      const { answer, messages, shown } = await (await startAgent(home, provider, "chat-42", { api_mode }))(
        "say",
        TASK,
      );
      assertSound(provider, answer);
      const { summaries, summaryReused, summaryInput } = provider.report();
      t.diagnostic(`${summaries} summaries, reuse ${percent(summaryReused / summaryInput)}`);
      assert.ok(JSON.stringify(messages[0]).includes(SUMMARY_MARK));
      assert.ok(shown.includes(ANSWER) && !shown.includes(SUMMARY_MARK.slice(0, 12)));
      if (strategy === "warm") assert.ok(summaryReused / summaryInput > 0.75);
      // Also when Hermes gives the conversation a new id at each compaction.
      assert.deepEqual(
        (await home.sessions()).map(({ id, messages }) => [id, messages]),
        [["chat-42", messagesAfter(FEW_STEPS)]],
      );
    });
  }

  test("in a gateway, a notice reaches the model once, and its opener works for that sender alone", async (t) => {
    const provider = await useProvider(t, { steps: 12 });
    const home = await makeHome(
      t,
      provider,
      "compression:\n  threshold_tokens: 20000\ntidemark:\n  notices:\n    thresholds: [0.3, 0.95]\n",
    );
    const as = (user_id) => ({ platform: "telegram", user_id });
    const agent = await startAgent(home, provider, "chat-42", as("ada"));
    await agent("say", TASK);
    await agent("say", "Thank you.");
    const { messages } = await agent("say", "Goodbye.");
    const told = messages.filter(({ api_content }) => api_content?.includes("This chat is getting long"));
    assert.deepEqual(
      told.map(({ content }) => content),
      ["Thank you."],
    );
    const [, session_id, tool] = /\(session "(.+)"\)\.\nFetch its history with (\w+)/.exec(told[0].api_content);

    await startAgent(home, provider, "chat-43", as("ada"), agent);
    await agent("say", "Hello.");
    assert.ok(JSON.stringify(await agent("tool", tool, { session_id })).includes(TASK));
    for (const stranger of [as("bob"), { platform: "cli" }, { platform: "subagent" }]) {
      await startAgent(home, provider, `chat-of-${stranger.platform}`, stranger, agent);
      await agent("say", "Hello.");
      assert.match((await agent("tool", tool, { session_id })).error, /no session/);
    }

    await t.test("and /compress finds the sender, though its agent has none", async () => {
      await startAgent(home, provider, "chat-42", {}, agent);
      const { before, after } = await agent("compress", "backups");
      assert.ok(after.length < before.length);
      assert.deepEqual(
        (await home.sessions()).filter(({ id }) => id === "chat-42").map(({ owner }) => owner),
        ["telegram:ada"],
      );
    });
  });

  test("after an overflow, the provider's own window holds", async (t) => {
    const provider = await useProvider(t, { window: 16_000, steps: 45 });
    const agent = await startAgent(await makeHome(t, provider), provider, "chat-42");
    assert.equal((await agent("say", TASK)).answer, ANSWER);
    assert.deepEqual(
      provider.report().rejected.map(({ rule }) => rule),
      ["overflow"],
    );
  });

  test("two Hermes processes share one home", async (t) => {
    const providers = [await useProvider(t, { steps: 10 }), await useProvider(t, { steps: 10 })];
    const home = await makeHome(t, providers[0], SMALL);
    const agents = [await startAgent(home, providers[0], "one"), await startAgent(home, providers[1], "two")];
    await Promise.all(agents.map(async (agent, at) => assertSound(providers[at], (await agent("say", TASK)).answer)));
    assert.deepEqual(
      (await home.sessions()).map(({ messages }) => messages),
      [messagesAfter(10), messagesAfter(10)],
    );
  });

  test("a child that dies or hangs is replaced, and history stays as it is", async (t) => {
    const provider = await useProvider(t, { steps: 20 });
    const home = await makeHome(t, provider);
    const file = join(home.home, "plugins", "tidemark", "child.json");
    const launch = JSON.parse(readFileSync(file, "utf8"));
    const launchWith = (changes) => writeFileSync(file, JSON.stringify({ ...launch, ...changes }));
    const agent = await startAgent(home, provider, "chat-42");
    await agent("say", TASK);

    const failures = [
      [{ command: [process.execPath, "-e", "process.exit(1)", "--"] }, /process ended/],
      [{ command: [join(home.home, "moved")] }, /hermes install/],
      [{ command: [process.execPath, "-e", "setTimeout(() => {}, 60000)", "--"], timeoutSeconds: 0.5 }, /no answer/],
    ];
    process.kill(await agent("child_pid"), "SIGKILL");
    for (const [changes, reason] of failures) {
      launchWith(changes);
      await agent("tool", "lcm_grep", { query: "escrow" });
      const { before, after, error } = await agent("compress", null);
      assert.deepEqual(after, before);
      assert.match(error, reason);
    }
    assert.match((await agent("say", "Are you there?")).answer, /^Noted/);

    launchWith({});
    assert.ok(JSON.stringify(await agent("tool", "lcm_grep", { query: "escrow" })).includes(FACT));
    const { before, after } = await agent("compress", null);
    assert.ok(after.length < before.length);
    assert.equal((await home.sessions())[0].messages, messagesAfter(20) + 2);
  });
});
