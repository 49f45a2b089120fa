// The work that the provider's model pretends to do: inspect one shard a step, then look up a fact from step 3.

export const TASK = "Inspect every shard of the orders database, then tell me the escrow code that shard 3 reported.";
export const FACT = "PLOVER-7731";
export const ANSWER = `The escrow code is ${FACT}.`;
/** Opens every summary that the model writes, so that a test can see where summaries end up. */
export const SUMMARY_MARK = "Shard survey, handed over.";

export const workTool = {
  name: "inspect",
  description: "Reports on one replica of a shard.",
  parameters: {
    type: "object",
    properties: { shard: { type: "number" }, replica: { type: "number" } },
    required: ["shard", "replica"],
    additionalProperties: false,
  },
};

const TABLES = ["orders", "invoices", "refunds", "carts", "parcels", "coupons", "returns"];

/** What the work tool returns: about 1,600 characters, and 6,000 for every tenth shard. */
export function inspect({ shard, replica }) {
  const lines = Array.from({ length: shard % 10 === 0 ? 75 : 20 }, (_, line) => {
    const [table, rows] = [TABLES[(shard + line) % TABLES.length], (shard * 7919 + line * 104729) % 90000];
    return `The ${table} table holds ${rows} rows, and its index was checked without any complaint.`;
  });
  const fact = shard === 3 ? `Its escrow code is ${FACT}.` : `Its nightly backup took ${shard + 11} minutes.`;
  return [`Shard ${shard}, replica ${replica}:`, ...lines.toSpliced(lines.length / 2, 0, fact)].join("\n");
}

const SUMMARY = [
  ["Goal", SUMMARY_MARK],
  ["User instructions", "Inspect every shard, then give the code that was asked for."],
  ["Current state", "The shards so far are sound."],
  ["Key facts", "No index has drawn a complaint."],
  ["Next step", "Inspect the next shard."],
]
  .map(([heading, text]) => `## ${heading}\n${text}`)
  .join("\n\n");

/** A request without tools, or one that ends by naming the headings of a handoff. */
export function asksForSummary({ entries, tools }) {
  const { text } = entries.at(-1);
  return tools.length === 0 || (/Key facts/i.test(text) && /Next step/i.test(text) && !text.includes(SUMMARY_MARK));
}

export const summaryReply = { text: SUMMARY, calls: [] };

/** The reply to the loop's `turn`th request, from 1. Only what a recall tool has just returned gives the answer. */
export function loopReply(turn, { entries, tools }, { steps, workToolName, recallToolName }) {
  if (turn <= steps) {
    const calls = (turn % 7 === 0 ? [1, 2] : [1]).map((replica) => ({
      id: `call_${turn}_${replica}`,
      name: workToolName,
      input: { shard: turn, replica },
    }));
    return { text: turn % 5 === 0 ? `Moving on to shard ${turn}.` : undefined, calls };
  }
  if (turn === steps + 1) {
    const name = recallToolName ?? tools.find((tool) => /lcm_grep$/.test(tool)) ?? "session_search";
    return { calls: [{ id: "call_recall", name, input: { query: "escrow code" } }] };
  }
  if (turn > steps + 2) return { text: `Noted, for the ${turn}th time.`, calls: [] };
  const found = entries.findLast((entry) => entry.answers === "call_recall")?.text ?? "";
  const code = /escrow\W+code\W+is\W+([A-Z]+-\d+)/.exec(found)?.[1];
  return { text: code ? `The escrow code is ${code}.` : `I could not find the code in: ${found}`, calls: [] };
}
