import * as E from "fp-ts/Either";
import { openingOf } from "../../../core/recall/best-passage.js";
import { type Computed, compute } from "../../../core/recall/evidence/compute.js";
import { absolute, decimal, isEqual } from "../../../core/recall/evidence/decimal.js";
import { findAmounts } from "../../../core/recall/evidence/find-amounts.js";
import { inferOperation, type Operation, operations } from "../../../core/recall/evidence/infer-operation.js";
import type { Operand } from "../../../core/recall/evidence/operand.js";
import { hasWords } from "../../../core/recall/evidence/words.js";
import type { Present } from "../../../core/recall/time/parse-period.js";
import type { Fields } from "../../../core/transcript/json.js";
import type { SessionContext } from "../../engine/session-context.js";
import { questionDay, showPlace } from "./citations.js";

const ECHO_CHARS = 120;

export interface Question {
  readonly question: string;
  readonly question_date?: string | undefined;
  readonly operation?: Operation | undefined;
  readonly evidence_complete?: boolean | undefined;
  readonly candidate_answer?: string | undefined;
}

/** The reply for a computation over verified operands, or why there is none. */
export function runComputation(
  context: SessionContext,
  present: Present,
  asked: Question,
  operands: readonly Operand[],
): E.Either<string, Fields> {
  const operation = asked.operation ?? inferOperation(asked.question, operands);
  if (!operation) return E.left(`The question does not say what to compute. Pass operation: ${operations.join(", ")}.`);
  const computed = compute(operation, operands, { ...present, asked: questionDay(asked.question_date, present) });
  if (E.isLeft(computed)) return computed;
  const { result, details, readings } = computed.right;
  const isOpen = !asked.evidence_complete && operation !== "difference" && operation !== "date_interval";
  return E.right({
    operation,
    result,
    ...details,
    operands: operands.map((operand, index) => ({
      exact_ref: showPlace(context, operand),
      quote: openingOf(operand.quote, ECHO_CHARS),
      ...readings[index],
    })),
    result_is_in_candidate_answer:
      asked.candidate_answer && holdsResult(asked.candidate_answer, operation, computed.right),
    note: isOpen ? "This covers the cited operands only. The archive may hold more." : undefined,
  });
}

/** Undefined for an order, which prose can give in too many ways. */
function holdsResult(answer: string, operation: Operation, { result }: Computed): boolean | undefined {
  if (operation === "order") return undefined;
  if (operation === "latest_fact") return hasWords(answer, result);
  const [whole = "", fraction] = result.replace("-", "").split(".");
  const size = decimal(whole, fraction);
  return findAmounts(answer).some(({ readings }) => readings.some((reading) => isEqual(absolute(reading), size)));
}
