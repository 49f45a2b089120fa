import { operations } from "../../core/recall/evidence/infer-operation.js";
import { MOST_REFS, MOST_SLOTS } from "../../core/recall/evidence/retrieval.js";
import { type Fields, isFields, parseJson } from "../../core/transcript/json.js";
import {
  choice,
  type Decoded,
  defaulted,
  integer,
  type Kind,
  list,
  optional,
  record,
  required,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { citation, MOST_CITATIONS, operand } from "./evidence-arguments.js";
import { lcmExpand } from "./lcm-expand.js";
import { lcmGrep } from "./lcm-grep.js";
import { lcmLoadSession } from "./lcm-load-session.js";
import { lcmQueryState } from "./lcm-query-state.js";
import { lcmRecall } from "./lcm-recall.js";
import { lcmRecent } from "./lcm-recent.js";

export const SEARCHES = {
  lcm_recall: lcmRecall,
  lcm_grep: lcmGrep,
  lcm_recent: lcmRecent,
  lcm_query_state: lcmQueryState,
  lcm_load_session: lcmLoadSession,
  lcm_expand: lcmExpand,
};

/** Some providers refuse an object without properties, so the commonest are listed. */
const toolArguments: Kind<Fields> = {
  ...record({ query: optional(text), period: optional(text), subject_key: optional(text), store_id: optional(text) }),
  read: (given) => [typeof given === "string" ? parseJson(given) : given].find(isFields),
};
const slotName: Kind<string> = {
  ...text,
  expected: "a name of at most 100 characters",
  read: (given, clock) => [text.read(given, clock)].find((name) => name !== undefined && name.length <= 100),
};
const references = { ...list(citation, MOST_REFS), schema: list(text).schema };
const requirement = record({
  slot_id: required(slotName),
  description: optional(text),
  minimum_refs: defaulted(integer(1, MOST_REFS), 1),
});
const computation = record({
  operands: required(list(operand, MOST_CITATIONS)),
  operation: optional(choice(operations)),
  candidate_answer: optional(text),
});

const shape = {
  action: required(choice(["start", "search", "finish", "status", "abandon"])),
  retrieval_id: optional(text),
  question: optional(text),
  requirements: optional(list(requirement, MOST_SLOTS), "For start: what has to be found"),
  missing_slot: optional(text, "For search: the slot it is for"),
  tool: defaulted(choice(Object.keys(SEARCHES) as (keyof typeof SEARCHES)[]), "lcm_recall"),
  tool_args: optional(toolArguments),
  resolved_slots: defaulted(
    list(record({ slot_id: required(slotName), evidence_refs: required(references) }), MOST_SLOTS),
    [],
    'The messages ("#17") that fill slots',
  ),
  selected_refs: unlisted(optional(references)),
  computation: unlisted(optional(computation)),
  question_date: unlisted(optional(text)),
  identity: unlisted(optional(toolArguments)),
};

export type Args = Decoded<typeof shape>;

export const lcmRetrieve = defineTool({
  description:
    "Gather evidence for a question of several parts: start with the slots to fill, search at most three times, report in resolved_slots what fills them, then finish. Each reply says what is still missing.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).retrieve(context, args),
});
