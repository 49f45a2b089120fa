import { describe, expect, it } from "vitest";
import { readReply } from "../../../core/compaction/read-reply.js";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";

const read = (reply) => {
  const result = readReply(reply, 1000, estimateTokens);
  return result.left?.code ?? result.right.text;
};

describe("readReply", () => {
  it.each([
    ["ok", ["stop", "STOP", "end_turn", "stop_sequence", "completed", "COMPLETE", "eos", "unknown", null, undefined]],
    ["CUT_OFF", ["length", "max_tokens", "MAX_TOKENS", "max_output_tokens", "incomplete", { unified: "length" }]],
    ["CUT_OFF", ["model_context_window_exceeded", "model_length", "pause_turn"]],
    ["TOOL_CALL", ["tool_calls", "tool-calls", "tool_use", "toolUse", "function_call", "MALFORMED_FUNCTION_CALL"]],
    ["REFUSED", ["content_filter", "content-filter", "refusal", "SAFETY", "RECITATION", "guardrail_intervened"]],
    ["ERROR_REPLY", ["error", "aborted", "failed", "cancelled"]],
  ])("gives %s for %j", (expected, finishes) => {
    expect(finishes.map((finish) => read({ text: "ok", finish }))).toEqual(finishes.map(() => expected));
  });

  it.each([
    "Error: 429 Too Many Requests",
    "Error generating summary: connection reset",
    "[ERROR] upstream closed",
    "API Error: overloaded",
    "openai.RateLimitError: quota",
    "Error code: 500 - {}",
    '{"error":{"message":"no"}}',
    "<!DOCTYPE html><title>Oops</title>",
    "502 Bad Gateway",
    "Internal Server Error",
    "Rate limit exceeded. Try again in 20 s.",
    "Request timed out.",
    "An unexpected error occurred.",
  ])("takes %j for an error", (text) => expect(read(text)).toBe("ERROR_REPLY"));

  it.each([
    "Error handling was added to the parser.",
    "The build failed with Error: ENOENT.",
    "500 rows were moved.",
    "Rate limit exceeded on the first upload, so it was sent in halves (#7).",
    "Request timed out at first.\nThe second one went through.",
    "- TypeError: x is undefined, fixed in a.ts (#4)",
  ])("takes %j for a summary", (text) => expect(read(text)).toBe(text));

  it.each(["I'm sorry, I can't help with that.", "I cannot summarise this.", "I’m unable to do so."])(
    "takes %j for a refusal",
    (text) => expect(read(text)).toBe("REFUSED"),
  );

  it("drops thoughts, and refuses a reply that is only thoughts or a call", () => {
    expect(read("<think>hm</think>\r\nOne.\r\nTwo.")).toBe("One.\nTwo.");
    expect(read("<think>hm, and")).toBe("EMPTY");
    expect(read('<tool_call>{"name":"read"}</tool_call>')).toBe("TOOL_CALL");
  });

  it.each([undefined, null, 7, [], { text: 7 }, new Error("no")])("refuses %j", (reply) =>
    expect(read(reply)).toBe("INVALID_REPLY"),
  );
});
