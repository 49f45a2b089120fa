import {
  choice,
  type Decoded,
  defaulted,
  flag,
  integer,
  list,
  optional,
  record,
  required,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { budgets, citation, MOST_CITATIONS, operandShape } from "./evidence-arguments.js";

const MOST_FACETS = 12;

const selectionShape = {
  facet: defaulted(text, "answer", "The part of the question it answers"),
  ...operandShape,
  entity: optional(text, "Who or what it is about"),
  key: unlisted(operandShape.key),
  label: unlisted(operandShape.label),
  distinct_key: unlisted(optional(text)),
  claim_id: unlisted(optional(text)),
  role: unlisted(optional(text)),
  source: unlisted(optional(text)),
};

const proposalShape = {
  selections: defaulted(list(record(selectionShape), MOST_CITATIONS), []),
  requested_facets: defaulted(list(text, MOST_FACETS), [], "The parts that an answer needs"),
  missing_facets: unlisted(defaulted(list(text, MOST_FACETS), [])),
};

const shape = {
  question: required(text),
  mode: optional(choice(["proposal", "auto"])),
  proposal: optional(record(proposalShape)),
  baseline_refs: defaulted({ ...list(citation, MOST_CITATIONS), schema: list(text).schema }, [], 'For auto: "#17", …'),
  question_date: optional(text, "YYYY-MM-DD. Later messages do not count"),
  offset: defaulted(integer(0), 0),
  budgets,
  persist_view: unlisted(optional(flag)),
};

export type Args = Decoded<typeof shape>;
export type Proposal = Decoded<typeof proposalShape>;

export const lcmCompileEvidence = defineTool({
  description:
    "Grade the evidence for an answer. With a proposal, checks that each claim's quote, value, date and entity are in the cited message, and reports gaps and conflicts. In auto mode, finds sentences with the question's words. It compares words and cannot judge meaning.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).compileEvidence(context, args),
});
