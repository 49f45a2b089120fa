import { expect, it } from "vitest";
import { brief } from "../../src/brief.js";

const request = { role: "user", content: "Rename the invoice module." };
const input = { path: "src/invoice.ts", content: "export {};" };
const openAi = [
  request,
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id: "a", type: "function", function: { name: "write", arguments: JSON.stringify(input) } }],
  },
  { role: "tool", tool_call_id: "a", content: "saved" },
];
const anthropic = [
  request,
  { role: "assistant", content: [{ type: "tool_use", id: "a", name: "write", input }] },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "saved" }] },
];

it("gives the same brief for both formats, told from the content", () => {
  const expected = "## First request\n- Rename the invoice module. (#1)\n## Files\n- Changed in src/: invoice.ts (#2)";
  expect(brief(openAi)).toBe(expected);
  expect(brief(anthropic)).toBe(expected);
  expect(brief(anthropic, { format: "anthropic" })).toBe(expected);
});

it("is empty for no messages or no budget", () => {
  expect(brief([])).toBe("");
  expect(brief(openAi, { maxTokens: 0 })).toBe("");
});

it("reports what it chose and why", () => {
  const reports = [];
  brief(openAi, { onReport: (report) => reports.push(report) });
  expect(reports).toMatchObject([
    {
      candidates: 2,
      chosen: [
        { id: 1, reason: "first request" },
        { id: 2, kind: "changed", text: "src/invoice.ts" },
      ],
    },
  ]);
});

it.each([
  ["text", {}, "INVALID_MESSAGE", 'messages: expected an array, got "text"'],
  [[request, null], {}, "INVALID_MESSAGE", "messages[1]: expected an object, got null"],
  [[{ role: "user", content: 7 }], {}, "INVALID_MESSAGE", "messages[0].content"],
  [anthropic, { format: "openai" }, "INVALID_MESSAGE", 'pass { format: "anthropic" }'],
  [openAi, null, "INVALID_OPTION", "options: expected an object"],
  [openAi, { maxTokens: "2000" }, "INVALID_OPTION", 'maxTokens: expected a whole number of at least 0, got "2000"'],
  [openAi, { maxToken: 5 }, "INVALID_OPTION", "maxToken is not an option; allowed: maxTokens"],
  [openAi, { tools: { open: { does: "opens" } } }, "INVALID_OPTION", "tools: expected a map"],
])("names the place and the cause of bad input (%#)", (messages, options, code, message) => {
  expect(() => brief(messages, options)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(message) }),
  );
});
