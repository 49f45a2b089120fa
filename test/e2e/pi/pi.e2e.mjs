import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ANSWER, FACT, SUMMARY_MARK, TASK } from "../hosts/provider/index.mjs";
import { agentFolder, openArchive, savedEntries, startPi } from "./run-pi.mjs";

const FEW_STEPS = 45;
/** With these, pi wants to compact by itself at nearly every step. */
const EAGER = { compaction: { keepRecentTokens: 2_000 } };

const conversationOf = (entries) =>
  entries.flatMap(({ message }) => (message?.role === "system" ? [] : (message ?? [])));
const compactionsOf = (pi) => pi.notifications().filter((text) => text.startsWith("tidemark compacted"));

function assertSound(pi, answer) {
  const { rejected, withoutTask } = pi.provider.report();
  assert.deepEqual(
    pi.events.filter(({ type }) => type === "extension_error"),
    [],
  );
  assert.deepEqual(rejected, []);
  assert.equal(withoutTask, 0);
  assert.equal(answer, ANSWER);
}

/** pi's session holds every message and no summary, and the archive holds the same. */
async function assertKept(t, pi) {
  const entries = savedEntries(pi.folder);
  const messages = conversationOf(entries);
  assert.ok(entries.every(({ type }) => type !== "compaction" && type !== "context_edit"));
  assert.ok(JSON.stringify(messages.slice(0, 8)).includes(FACT));
  assert.doesNotMatch(JSON.stringify([entries, pi.events]), /Summary of messages #/);
  const engine = await openArchive(t, pi.folder);
  const listed = await engine.list();
  assert.deepEqual(
    listed.map(({ id, messages }) => [id, messages]),
    [[entries[0].id, messages.length]],
  );
  assert.deepEqual(await engine.session(entries[0].id).read(messages.length), messages.at(-1));
}

describe("pi", { concurrency: 2 }, () => {
  test("200 steps fit a window of 16K, and pi's own compaction stays out", async (t) => {
    const pi = await startPi(t);
    assertSound(pi, await pi.ask(TASK));
    await pi.quit();
    const { turns, summaries, reuse, largest } = pi.provider.report();
    t.diagnostic(`reuse ${(reuse * 100).toFixed(1)}%, largest ${largest}, ${compactionsOf(pi).length} compactions`);
    assert.deepEqual([turns, summaries], [202, 0]);
    assert.ok(reuse >= 0.85, `only ${reuse} of the input was a reused prefix`);
    assert.ok(pi.notifications().some((text) => /This chat is getting long[\s\S]*session_search/.test(text)));
    await assertKept(t, pi);
  });

  for (const api of ["openai-completions", "openai-responses", "anthropic-messages"]) {
    test(`warm summaries over ${api} come from the cache, unseen`, async (t) => {
      const reasoning = api === "anthropic-messages";
      const pi = await startPi(t, { api, reasoning, steps: FEW_STEPS, env: { TIDEMARK_STRATEGY: "warm" } });
      assertSound(pi, await pi.ask(TASK));
      await pi.quit();
      const { summaries, summaryReused, summaryInput } = pi.provider.report();
      t.diagnostic(`${summaries} warm summaries, reuse ${((summaryReused / summaryInput) * 100).toFixed(1)}%`);
      assert.equal(compactionsOf(pi).filter((text) => text.includes("(warm)")).length, summaries);
      assert.ok(summaryReused / summaryInput > 0.75);
      // A search may find a summary, but the model is never seen to write one.
      const said = ({ message, assistantMessageEvent: delta }) => delta ?? (message?.role === "assistant" && message);
      const shown = JSON.stringify(pi.events.map(said));
      if (reasoning) assert.match(shown, /needs some thought/);
      assert.ok(shown.includes(ANSWER) && !shown.includes(SUMMARY_MARK.slice(0, 12)));
      await assertKept(t, pi);
    });
  }

  for (const [name, settings] of [
    ["on", EAGER],
    ["off", { compaction: { enabled: false } }],
  ]) {
    test(`an overflow is retried once, with pi's compaction ${name}`, async (t) => {
      const pi = await startPi(t, { steps: FEW_STEPS, contextWindow: 200_000, settings });
      assert.equal(await pi.ask(TASK), ANSWER);
      const { rejected, summaries } = pi.provider.report();
      assert.deepEqual([rejected.map(({ rule }) => rule), summaries], [["overflow"], 0]);
    });
  }

  test("/compact shortens the view, which holds after a restart", async (t) => {
    const options = { steps: 20, window: 100_000, contextWindow: 100_000, settings: EAGER };
    const env = { TIDEMARK_COMPACTION_TAIL_MESSAGES: "6" };
    const pi = await startPi(t, { ...options, env });
    await pi.ask(TASK);
    await pi.send({ type: "compact", customInstructions: "backups" });
    await pi.quit();
    assert.equal(compactionsOf(pi).length, 1);

    const { provider, folder } = pi;
    const { input, largest } = provider.report();
    const again = await startPi(t, { ...options, env, provider, folder, args: ["--continue"] });
    assert.match(await again.ask("Thank you."), /^Noted/);
    await again.quit();
    assert.ok(provider.report().input - input < largest / 2);
    await assertKept(t, again);
  });

  test("two running pis share one archive", async (t) => {
    const folder = agentFolder(t);
    const pis = [await startPi(t, { folder, steps: 25 }), await startPi(t, { folder, steps: 25, name: "other" })];
    await Promise.all(pis.map(async (pi) => assertSound(pi, await pi.ask(TASK))));
    const listed = await (await openArchive(t, folder)).list();
    assert.deepEqual(
      listed.map(({ messages }) => messages),
      [57, 57],
    );
  });
});
