import * as E from "fp-ts/Either";
import { inferOperation } from "../../core/recall/evidence/infer-operation.js";
import { borneOut } from "../../core/recall/evidence/operand.js";
import { bySaying, distinctSpans, isSameMessage, shortened } from "../../core/recall/evidence/verified-span.js";
import { budgets, DEFAULT_BUDGETS } from "../recall/evidence/budgets.js";
import {
  accepted,
  citation,
  knownUntil,
  MOST_CITATIONS,
  showEvidence,
  showRejected,
  verifyCitations,
} from "../recall/evidence/citations.js";
import { findStatements } from "../recall/evidence/find-statements.js";
import { runComputation } from "../recall/evidence/run-computation.js";
import { presentOf } from "../recall/time/present.js";
import { defaulted, integer, list, optional, required, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { listPage } from "./show.js";

export const lcmEvidencePack = defineTool({
  description:
    "Check citations before you rely on them. Returns each cited span as it is stored, oldest first and without duplicates, with its speaker and time, and says which citations do not hold.",
  arguments: {
    question: required(text),
    baseline_refs: required(list(citation, MOST_CITATIONS)),
    offset: defaulted(integer(0), 0),
    question_date: unlisted(optional(text)),
    budgets: unlisted(defaulted(budgets, DEFAULT_BUDGETS)),
  },
  async run(context, args) {
    const { max_refs, max_quote_chars, max_retrieval_calls, max_novel_refs } = args.budgets;
    const present = await presentOf(context.runtime);
    const to = knownUntil(args.question_date, present);
    const results = (await verifyCitations(context, args.baseline_refs)).map(
      E.chain((each) => borneOut(each, present)),
    );
    const cited = accepted(results);
    const distinct = distinctSpans(cited);
    const found = max_retrieval_calls ? await findStatements(context.archive, { query: args.question, to }) : [];
    const novel = found.filter((span) => !cited.some((other) => isSameMessage(other, span))).slice(0, max_novel_refs);

    const spans = [...distinct, ...novel].sort(bySaying);
    const { shown, next } = await listPage(spans, { offset: args.offset, limit: max_refs }, (span) => ({
      ...showEvidence(context, present.zone, shortened(span, max_quote_chars)),
      found_by_search: novel.some((other) => other === span) || undefined,
      after_question_date: span.at > to || undefined,
    }));
    // A result over some of the operands would pass for one over all of them.
    const isComputable =
      cited.length === results.length &&
      cited.every(({ value, key, date }) => (value ?? key ?? date) !== undefined) &&
      inferOperation(args.question, cited) !== undefined;
    const computation = isComputable && args.offset === 0 ? runComputation(context, present, args, cited) : undefined;
    return {
      evidence: shown,
      rejected: showRejected(results),
      duplicates: cited.length - distinct.length || undefined,
      computation: computation && E.getOrElseW((refused) => ({ refused }))(computation),
      next,
    };
  },
});
