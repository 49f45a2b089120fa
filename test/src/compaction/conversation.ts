import { createEngine } from "../../../src/entries/index.js";

const FILLER = "The quick review of the module went on for a while and nothing unusual came up. ";

export const HANDOFF = [
  "## Goal\nMove billing to the new cluster.",
  "## User instructions\nNever deploy on a Friday.",
  "## Current state\nThe schema is migrated.",
  "## Key facts\nThe job is called job_2.",
  "## Next step\nSwitch the readers over.",
].join("\n");

/** One round: a request, a tool call, its result and a reply. About 250 tokens. */
export const round = (n) => [
  { role: "user", content: `Please look at job_${n}. ${FILLER.repeat(3)}` },
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id: `c${n}`, type: "function", function: { name: "read", arguments: `{"path":"src/f${n}.ts"}` } }],
  },
  { role: "tool", tool_call_id: `c${n}`, content: `output ${n}\n${FILLER.repeat(6)}` },
  { role: "assistant", content: `Round ${n} is done. ${FILLER.repeat(3)}` },
];

export const conversation = (rounds) => [
  { role: "system", content: "You are a careful engineer." },
  ...Array.from({ length: rounds }, (_, index) => round(index + 1)).flat(),
];

export const open = async (options = {}) => (await createEngine({ contextWindow: 32_000, ...options })).session("chat");

export const summaryOf = (turn) => turn.messages.find(({ role }) => role === "user").content;

export const codesOf = (turn) => turn.compaction.fallbacks?.map(({ code }) => code);

export const never = () => new Promise(() => {});
