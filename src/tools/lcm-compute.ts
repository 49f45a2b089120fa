import { operations } from "../../core/recall/evidence/infer-operation.js";
import type { Decoded } from "./arguments.js";
import { choice, flag, list, optional, required, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { MOST_CITATIONS, operand } from "./evidence-arguments.js";

const shape = {
  question: required(text),
  operands: required(list(operand, MOST_CITATIONS)),
  operation: optional(choice(operations), "Default: inferred from the question"),
  question_date: optional(text, "YYYY-MM-DD. Default: today"),
  evidence_complete: unlisted(optional(flag)),
  candidate_answer: unlisted(optional(text)),
};

export type Args = Decoded<typeof shape>;

export const lcmCompute = defineTool({
  description:
    "Compute exactly over quoted evidence: a sum, a difference (first minus second), a count, the days between dates, an order or the latest value. Each operand cites a message and quotes the words with its number or date. Pass value or date if a quote has several. Refuses what is not in the archive, and mixed units.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).compute(context, args),
});
