import { expect, test } from "vitest";
import { openSession, readAll } from "../support/engines.js";
import { assistant, filler, promptTokens, user } from "../support/messages.js";
import { HANDOFF, round } from "./compaction/conversation.js";

/** A chat whose host keeps the request and the reply of each turn, and not the call and the result between them. */
async function chatUntilTwoCompactions(options) {
  const happened = [];
  const { session } = await openSession({ contextWindow: 8_000, onEvent: (event) => happened.push(event), ...options });
  const history = [];
  const compactions = () => happened.filter(({ type }) => type === "compaction");
  for (let n = 1; compactions().length < 2; n++) {
    const [, call, result] = round(n);
    history.push(user(filler(60, n)));
    for (const messages of [history, [...history, call, { ...result, content: filler(300, n) }]]) {
      const turn = await session.prepare(messages, { resend: async () => HANDOFF });
      await session.observe({ prompt_tokens: promptTokens(turn.messages) });
    }
    history.push(assistant(filler(60, 1_000 + n)));
  }
  return happened.map(({ type, level, method }) => (type === "notice" ? level : method));
}

test.each([
  [{}, "brief"],
  [{ notices: { delivery: "model" } }, "brief"],
  [{ strategy: "warm" }, "warm"],
])("each notice and each summary comes once as the window fills: %j", async (options, method) => {
  expect(await chatUntilTwoCompactions(options)).toEqual([1, 2, method, 1, 2, method]);
});

test("messages keep their numbers when the calls between them go and come back", async () => {
  const { session } = await openSession();
  const [first, second] = [round(1), round(2)];
  const handoff = round(3)[1];
  await session.record([...first, second[0], handoff]);
  await session.record([first[0], first[3], ...second]);
  await session.record([...first, ...second]);
  expect(await readAll(session)).toEqual([...first, second[0], handoff, ...second.slice(1)]);
});
