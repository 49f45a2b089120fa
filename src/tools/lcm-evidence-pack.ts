import type { Decoded } from "./arguments.js";
import { defaulted, integer, list, optional, required, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { budgets, citation, MOST_CITATIONS } from "./evidence-arguments.js";

const shape = {
  question: required(text),
  baseline_refs: required(list(citation, MOST_CITATIONS)),
  offset: defaulted(integer(0), 0),
  question_date: unlisted(optional(text)),
  budgets,
};

export type Args = Decoded<typeof shape>;

export const lcmEvidencePack = defineTool({
  description:
    "Check citations before you rely on them. Returns each cited span as it is stored, oldest first and without duplicates, with its speaker and time, and says which citations do not hold.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).packEvidence(context, args),
});
