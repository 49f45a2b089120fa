import { expect, it } from "vitest";
import {
  brief,
  compactionPoint,
  estimateTokens,
  noticeText,
  readUsage,
  stepNotices,
} from "../../../src/entries/core.js";

it("gives a notice and a brief with no engine", () => {
  const request = "Move the ferry timetable to the new server.";
  const { prompt, reply } = readUsage({ input_tokens: 8_000, cache_read_input_tokens: 100_000, output_tokens: 400 });
  const tokens = prompt + reply + estimateTokens(request);
  const ratio = tokens / compactionPoint({ contextWindow: 200_000 });
  const { fired, due } = stepNotices(undefined, { tokens, ratio, measured: true });

  expect(noticeText({ level: due, ratio, basis: "compaction", language: "de" })).toMatch(/allmählich lang.* 72 %/);
  expect(stepNotices(JSON.parse(JSON.stringify(fired)), { tokens, ratio, measured: true }).due).toBeUndefined();
  expect(brief([{ role: "user", content: request }])).toContain(request);
  expect(readUsage({})).toBeUndefined();
});
