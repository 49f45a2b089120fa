import * as E from "fp-ts/Either";
import { limits } from "../../core/limits.js";
import { showValue } from "../../core/problem.js";
import { operations } from "../../core/recall/evidence/infer-operation.js";
import {
  fillSlot,
  MOST_REFS,
  MOST_SEARCHES,
  MOST_SLOTS,
  missingSlots,
  type Retrieval,
} from "../../core/recall/evidence/retrieval.js";
import { bySaying, distinctSpans, shortened } from "../../core/recall/evidence/verified-span.js";
import { canonicalJson, hashText } from "../../core/transcript/fingerprint.js";
import { type Fields, isFields, parseJson } from "../../core/transcript/json.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import type { SessionContext } from "../engine/session-context.js";
import {
  citation,
  citing,
  MOST_CITATIONS,
  operand,
  questionDay,
  showEvidence,
  showPlace,
  verifyAll,
} from "../recall/evidence/citations.js";
import { type OpenRetrievals, retrievalsOf } from "../recall/evidence/open-retrievals.js";
import { runComputation } from "../recall/evidence/run-computation.js";
import { presentOf } from "../recall/time/present.js";
import {
  choice,
  type Decoded,
  defaulted,
  integer,
  type Kind,
  list,
  optional,
  record,
  refusal,
  required,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool, type Reply } from "./define-tool.js";
import { lcmExpand } from "./lcm-expand.js";
import { lcmGrep } from "./lcm-grep.js";
import { lcmLoadSession } from "./lcm-load-session.js";
import { lcmQueryState } from "./lcm-query-state.js";
import { lcmRecall } from "./lcm-recall.js";
import { lcmRecent } from "./lcm-recent.js";
import { PASSAGE_CHARS } from "./show.js";

/** All quotes of the last reply share this many characters. */
const EVIDENCE_CHARS = 8_000;
const SEARCHES = {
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

type Args = Decoded<typeof shape>;

export const lcmRetrieve = defineTool({
  description:
    "Gather evidence for a question of several parts: start with the slots to fill, search at most three times, report in resolved_slots what fills them, then finish. Each reply says what is still missing.",
  arguments: shape,
  async run(context, args) {
    const open = await retrievalsOf(context);
    const id = args.action === "start" ? open.start(await plan(context, args)) : (args.retrieval_id ?? onlyOne(open));
    const current = () => open.get(id) ?? refuseUnknown(open, id);
    for (const { slot_id, evidence_refs } of args.action === "abandon" ? [] : args.resolved_slots) {
      assertSlot(current(), slot_id);
      const spans = await verifyAll(context, evidence_refs, `Slot ${showValue(slot_id)}, reference`);
      open.change(id, (retrieval) => fillSlot(retrieval, slot_id, spans));
    }
    const results = args.action === "search" ? await search(context, open, id, args) : undefined;
    const retrieval = current();
    const outcome = args.action === "finish" ? await finish(context, retrieval, args) : undefined;
    if (args.action === "finish" || args.action === "abandon") open.close(id);
    return {
      retrieval_id: id,
      status: args.action === "abandon" ? "abandoned" : "open",
      searches_left: MOST_SEARCHES - retrieval.searches.length,
      missing: missingSlots(retrieval).map(({ id, description, least, places }) => ({
        slot_id: id,
        description,
        refs_needed: least - places.length,
      })),
      filled: showFilled(context, retrieval),
      results,
      ...outcome,
    };
  },
});

async function plan({ runtime }: SessionContext, { question, question_date, requirements }: Args): Promise<Retrieval> {
  if (!question || !requirements)
    throw refusal('start needs question and requirements, such as [{ "slot_id": "price", "description": "…" }].');
  if (new Set(requirements.map(({ slot_id }) => slot_id)).size < requirements.length)
    throw refusal("requirements: each slot_id may be used once.");
  if (question_date) questionDay(question_date, await presentOf(runtime));
  const slots = requirements.map(({ slot_id, description, minimum_refs }) => ({
    id: slot_id,
    description: description && sliceText(description, 0, limits.nameChars),
    least: minimum_refs,
    places: [],
  }));
  return { question, questionDate: question_date, slots, searches: [] };
}

function onlyOne(open: OpenRetrievals): string {
  const [id, another] = open.ids();
  return id !== undefined && another === undefined ? id : refuseUnknown(open, undefined);
}

function refuseUnknown(open: OpenRetrievals, id: string | undefined): never {
  const problem = id === undefined ? "retrieval_id is required." : `There is no open retrieval ${showValue(id)}.`;
  throw refusal(`${problem} ${open.ids().length > 0 ? `Open: ${open.ids().join(", ")}.` : 'Use action "start".'}`);
}

function assertSlot({ slots }: Retrieval, slotId: string): void {
  if (slots.some(({ id }) => id === slotId)) return;
  throw refusal(`There is no slot ${showValue(slotId)}. The slots are: ${slots.map(({ id }) => id).join(", ")}.`);
}

/** A search that the tool refuses is not counted. */
async function search(context: SessionContext, open: OpenRetrievals, id: string, args: Args): Promise<Fields> {
  const retrieval = open.get(id) ?? refuseUnknown(open, id);
  if (args.missing_slot) assertSlot(retrieval, args.missing_slot);
  const print = hashText(canonicalJson([args.tool, args.tool_args]));
  if (retrieval.searches.includes(print)) throw refusal("This search was made already. Change tool or tool_args.");
  if (retrieval.searches.length >= MOST_SEARCHES)
    throw refusal(`All ${MOST_SEARCHES} searches are used. Use action "finish", and say what is still missing.`);
  open.change(id, (each) => ({ ...each, searches: [...each.searches, print] }));
  const reply: Fields = JSON.parse(await SEARCHES[args.tool](args.tool, context).execute(args.tool_args));
  if (reply.error === undefined) return reply;
  open.change(id, (each) => ({ ...each, searches: each.searches.filter((other) => other !== print) }));
  throw refusal(`tool_args for ${args.tool}: ${reply.error}`);
}

async function finish(context: SessionContext, retrieval: Retrieval, args: Args): Promise<Reply> {
  const present = await presentOf(context.runtime);
  const cited = args.selected_refs ?? retrieval.slots.flatMap(({ places }) => places).map(citing);
  const spans = distinctSpans(await verifyAll(context, cited, "Reference")).sort(bySaying);
  const listed = spans.slice(0, MOST_REFS);
  const chars = Math.min(PASSAGE_CHARS, Math.floor(EVIDENCE_CHARS / listed.length));
  const asked = { question: retrieval.question, question_date: retrieval.questionDate, ...args.computation };
  const computed =
    args.computation &&
    runComputation(context, present, asked, await verifyAll(context, args.computation.operands, "Operand"));
  if (computed && E.isLeft(computed)) throw refusal(computed.left);
  return {
    status: missingSlots(retrieval).length === 0 ? "complete" : "incomplete",
    searches_left: undefined,
    evidence: listed.map((span) => showEvidence(context, present.zone, shortened(span, chars))),
    evidence_not_shown: spans.length - listed.length || undefined,
    computation: computed?.right,
  };
}

function showFilled(context: SessionContext, { slots }: Retrieval): Fields | undefined {
  const filled = slots.filter(({ places }) => places.length > 0);
  const entries = filled.map(({ id, places }) => [id, places.map((place) => showPlace(context, place))]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
