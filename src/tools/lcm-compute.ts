import * as E from "fp-ts/Either";
import { operations } from "../../core/recall/evidence/infer-operation.js";
import { MOST_CITATIONS, operand, verifyAll } from "../recall/evidence/citations.js";
import { runComputation } from "../recall/evidence/run-computation.js";
import { presentOf } from "../recall/time/present.js";
import { choice, flag, list, optional, refusal, required, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";

export const lcmCompute = defineTool({
  description:
    "Compute exactly over quoted evidence: a sum, a difference (first minus second), a count, the days between dates, an order or the latest value. Each operand cites a message and quotes the words with its number or date. Pass value or date if a quote has several. Refuses what is not in the archive, and mixed units.",
  arguments: {
    question: required(text),
    operands: required(list(operand, MOST_CITATIONS)),
    operation: optional(choice(operations), "Default: inferred from the question"),
    question_date: optional(text, "YYYY-MM-DD. Default: today"),
    evidence_complete: unlisted(optional(flag)),
    candidate_answer: unlisted(optional(text)),
  },
  async run(context, args) {
    const operands = await verifyAll(context, args.operands, "Operand");
    const reply = runComputation(context, await presentOf(context.runtime), args, operands);
    if (E.isLeft(reply)) throw refusal(reply.left);
    return reply.right;
  },
});
