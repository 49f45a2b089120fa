import { expect, test, vi } from "vitest";
import { prepareAndSend } from "../../../src/entries/fetch.js";
import { createEngine } from "../../../src/entries/index.js";

const history = (length) =>
  Array.from({ length }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Message ${index}. ${"The build is green and the tests pass. ".repeat(40)}`,
  }));
const open = async () => (await createEngine({ contextWindow: 200_000 })).session("chat");

/** A provider with a window of `limit`, in which a token is `chars` characters. */
const provider = (limit, chars, words) =>
  vi.fn(async (view) => {
    const tokens = Math.ceil(JSON.stringify(view).length / chars);
    if (tokens > limit) throw new Error(words(tokens));
    return "ok";
  });

test.each([4, 1])("the second request fits a far smaller window, at %i characters a token", async (chars) => {
  const send = provider(4000, chars, (tokens) => `prompt is too long: ${tokens} tokens > 4000 maximum`);
  expect(await prepareAndSend(await open(), history(101), send)).toBe("ok");
  expect(send).toHaveBeenCalledTimes(2);
});

test("a window that was named is used from then on, for that model only", async () => {
  const session = await open();
  const send = provider(8000, 4, () => "This model's maximum context length is 8000 tokens.");
  await prepareAndSend(session, history(41), send, { model: "small" });
  await prepareAndSend(session, history(81), send, { model: "small" });
  expect(send).toHaveBeenCalledTimes(3);
  const turn = await prepareAndSend(session, history(121), async (_, turn) => turn, { model: "large" });
  expect(turn.compaction).toBeUndefined();
});

test("there is no third request", async () => {
  const send = provider(0, 4, () => "context_length_exceeded");
  await expect(prepareAndSend(await open(), history(41), send)).rejects.toThrow("context_length_exceeded");
  expect(send).toHaveBeenCalledTimes(2);
});

test.each([
  ["another error", history(41), "Invalid API key"],
  ["a request that cannot shrink", [{ role: "user", content: "Hi" }], "context_length_exceeded"],
])("%s is not sent again", async (_, messages, words) => {
  const send = provider(0, 4, () => words);
  await expect(prepareAndSend(await open(), messages, send)).rejects.toThrow(words);
  expect(send).toHaveBeenCalledTimes(1);
});
