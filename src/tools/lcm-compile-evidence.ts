import * as E from "fp-ts/Either";
import { showValue } from "../../core/problem.js";
import { termsOf } from "../../core/recall/evidence/best-statements.js";
import { findConflicts } from "../../core/recall/evidence/find-conflicts.js";
import { type Claim, gradeClaims } from "../../core/recall/evidence/grade-claims.js";
import { borneOut, type Operand } from "../../core/recall/evidence/operand.js";
import {
  bySaying,
  contains,
  distinctSpans,
  shortened,
  type VerifiedSpan,
} from "../../core/recall/evidence/verified-span.js";
import { hasWords, keyWordsOf } from "../../core/recall/evidence/words.js";
import type { Present } from "../../core/recall/time/parse-period.js";
import type { SessionContext } from "../engine/session-context.js";
import { budgets, DEFAULT_BUDGETS } from "../recall/evidence/budgets.js";
import {
  accepted,
  citation,
  knownUntil,
  MOST_CITATIONS,
  operandShape,
  showEvidence,
  showRejected,
  showRivals,
  verifyCitations,
} from "../recall/evidence/citations.js";
import { findStatements } from "../recall/evidence/find-statements.js";
import { presentOf } from "../recall/time/present.js";
import {
  choice,
  type Decoded,
  defaulted,
  flag,
  integer,
  list,
  optional,
  record,
  refusal,
  required,
  text,
  unlisted,
} from "./arguments.js";
import { defineTool, type Reply } from "./define-tool.js";
import { listPage } from "./show.js";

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
  budgets: unlisted(defaulted(budgets, DEFAULT_BUDGETS)),
  persist_view: unlisted(optional(flag)),
};

type Args = Decoded<typeof shape>;

export const lcmCompileEvidence = defineTool({
  description:
    "Grade the evidence for an answer. With a proposal, checks that each claim's quote, value, date and entity are in the cited message, and reports gaps and conflicts. In auto mode, finds sentences with the question's words. It compares words and cannot judge meaning.",
  arguments: shape,
  async run(context, args) {
    const { mode, proposal } = args;
    const present = await presentOf(context.runtime);
    if (mode === "proposal" && !proposal)
      throw refusal('Pass proposal: { "selections": [{ "facet", "exact_ref", "quote" }] }, or mode "auto".');
    const reply = await (proposal && mode !== "auto"
      ? checkProposal(context, present, args, proposal)
      : coverQuestion(context, present, args));
    return { ...reply, persisted: args.persist_view ? false : undefined };
  },
});

async function checkProposal(
  context: SessionContext,
  present: Present,
  args: Args,
  { selections, requested_facets, missing_facets }: Decoded<typeof proposalShape>,
): Promise<Reply> {
  const until = knownUntil(args.question_date, present);
  const spans = await verifyCitations(context, selections);
  const results = selections.flatMap((selection, index) => {
    const span = spans[index];
    return span ? [E.isLeft(span) ? span : claimOf(selection, span.right, until, present)] : [];
  });
  const claims = accepted(results);
  const wanted = [...requested_facets, ...selections.map(({ facet }) => facet)];
  const { grade, missing, conflicts } = gradeClaims(claims, wanted, present);
  const gaps = [...new Set([...missing, ...missing_facets])];
  const { shown, next } = await listPage(claims, { offset: args.offset, limit: MOST_CITATIONS }, (claim) => ({
    claim_id: claim.claimId,
    facet: claim.facet,
    value: claim.value,
    ...showSpan(context, present, args, claim, conflicts.get(claim)),
  }));
  return {
    grade: grade === "sufficient" && (gaps.length > 0 || claims.length < selections.length) ? "partial" : grade,
    claims: shown,
    rejected: showRejected(results),
    missing_facets: gaps,
    note: "The quotes and values are in the archive. Whether they answer the question, and whether something else in the archive contradicts them, was not checked.",
    next,
  };
}

function claimOf(
  { facet, claim_id, entity, distinct_key, role, source }: Decoded<typeof selectionShape>,
  span: Operand,
  until: number,
  present: Present,
): E.Either<string, Claim & { claimId: string | undefined }> {
  if (span.at > until) return E.left("the message is later than question_date");
  if (role !== undefined && role.toLowerCase() !== span.role) return E.left(`the message's role is ${span.role}`);
  if (source !== undefined && source !== span.platform)
    return E.left(`the message's source is not ${showValue(source)}`);
  if (entity !== undefined && !hasWords(span.reading.text, entity))
    return E.left(`the entity ${showValue(entity)} is not in the quote: quote more, or leave it out`);
  return borneOut({ ...span, key: distinct_key ?? span.key ?? entity, facet, claimId: claim_id }, present);
}

/** Searches for the question, then for those of its words that the evidence still lacks. */
async function coverQuestion(context: SessionContext, present: Present, args: Args): Promise<Reply> {
  const { max_retrieval_calls = 2, max_novel_refs, max_refs } = args.budgets;
  const to = knownUntil(args.question_date, present);
  const results = (await verifyCitations(context, args.baseline_refs)).map(
    E.filterOrElse(
      ({ at }) => at <= to,
      () => "the message is later than question_date",
    ),
  );
  const spans: VerifiedSpan[] = distinctSpans(accepted(results));
  const words = [...keyWordsOf(args.question)];
  const lacking = () => {
    const held = spans.map(termsOf);
    return words.filter(([term]) => !held.some((terms) => terms.has(term))).map(([, spelled]) => spelled);
  };
  for (let call = 0; call < max_retrieval_calls && (call === 0 || lacking().length > 0); call++) {
    const found = await findStatements(context.archive, {
      query: call === 0 ? args.question : lacking().join(" "),
      to,
    });
    const novel = found.filter((span) => !spans.some((other) => contains(other, span) || contains(span, other)));
    // Words that are found apart from the rest of the question say little, so one place is enough.
    spans.push(...novel.slice(0, call === 0 ? max_novel_refs : 1));
  }
  const conflicts = findConflicts(spans);
  const isConflicted = [...conflicts.values()].some((others) => others.length > 0);
  const isCovered = spans.map(termsOf).some((terms) => words.every(([term]) => terms.has(term)));
  const { shown, next } = await listPage(spans.sort(bySaying), { offset: args.offset, limit: max_refs }, (span) =>
    showSpan(context, present, args, span, conflicts.get(span)),
  );
  return {
    grade: spans.length === 0 ? "unknown" : isConflicted ? "conflicted" : isCovered ? "words_covered" : "partial",
    evidence: shown,
    rejected: showRejected(results),
    missing_words: lacking(),
    note: "The grade goes by shared words alone. Read the quotes to see whether they answer the question.",
    next,
  };
}

const showSpan = (
  context: SessionContext,
  { zone }: Present,
  args: Args,
  span: VerifiedSpan,
  rivals: readonly VerifiedSpan[] | undefined,
) => ({
  ...showEvidence(context, zone, shortened(span, args.budgets.max_quote_chars)),
  may_conflict_with: showRivals(context, rivals),
});
