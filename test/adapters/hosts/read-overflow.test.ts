import { expect, test } from "vitest";
import { readOverflow } from "../../../adapters/hosts/shared/read-overflow.js";

test.each([
  ["This model's maximum context length is 8192 tokens. However, your messages resulted in 9001 tokens.", 8192, 9001],
  [
    "maximum context length is 8192 tokens, but you requested 9500 tokens (8500 in the messages, 1000 in the completion)",
    8192,
    8500,
  ],
  ["Your input exceeds the context window of this model.", undefined, undefined],
  ["prompt is too long: 210000 tokens > 200000 maximum", 200000, 210000],
  ["input length and `max_tokens` exceed context limit: 190000 + 20000 > 200000", 200000, 190000],
  ["Input is too long for requested model.", undefined, undefined],
  ["The input token count (1,200,000) exceeds the maximum number of tokens allowed (1,048,576).", 1048576, 1200000],
  ["Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32768, 40000],
  ["This model's maximum prompt length is 131072 but the request contains 140000 tokens.", 131072, 140000],
  ["Please reduce the length of the messages or completion.", undefined, undefined],
  ["The number of tokens to keep is greater than the context length", undefined, undefined],
  ["prompt too long; exceeded max context length by 12 tokens", undefined, undefined],
])("reads %s", (message, limit, prompt) => {
  expect(readOverflow(new Error(message))).toEqual({ limit, prompt });
});

test("finds the provider's words wherever a client keeps them", () => {
  const llama = { type: "exceed_context_size_error", n_ctx: 4096, n_prompt_tokens: 5000 };
  for (const error of [{ error: llama }, [{ error: llama }], { cause: { responseBody: JSON.stringify(llama) } }]) {
    expect(readOverflow(error)).toEqual({ limit: 4096, prompt: 5000 });
  }
  expect(readOverflow({ name: "ContextOverflowError" })).toBeDefined();
});

test("takes nothing else for an overflow", () => {
  const circular = new Error("socket hang up");
  circular.cause = circular;
  const others = [
    undefined,
    circular,
    new Error("Too many tokens, please wait before trying again."),
    { status: 429, message: "Too many tokens a minute: reduce the length of the messages." },
    { message: "Invalid key", requestBodyValues: { messages: [{ content: "Why is my prompt too long?" }] } },
  ];
  expect(others.map(readOverflow)).toEqual(others.map(() => undefined));
});
