import * as E from "fp-ts/Either";
import type { Present } from "../time/parse-period.js";
import { showDecimal } from "./decimal.js";
import { findConflicts } from "./find-conflicts.js";
import { isNumeric, type Operand, quantityOf } from "./operand.js";
import { knownUnit } from "./units.js";
import { wordingKey } from "./words.js";

/** An operand that has been borne out by its quote, offered for one part of a question. */
export interface Claim extends Operand {
  readonly facet: string;
}

export interface Grading {
  readonly grade: "unknown" | "partial" | "conflicted" | "sufficient";
  readonly missing: readonly string[];
  /** For each claim, those that disagree with it. */
  readonly conflicts: ReadonlyMap<Claim, readonly Claim[]>;
}

/** Claims disagree if they are for one facet and one thing, and state different values. */
export function gradeClaims(claims: readonly Claim[], wanted: readonly string[], present: Present): Grading {
  const values = new Map(claims.map((claim) => [claim, statedValue(claim, present)]));
  const byWording = findConflicts(claims);
  const disagree = (a: Claim, b: Claim) => {
    if (a.facet !== b.facet || wordingKey(a.key ?? "") !== wordingKey(b.key ?? "")) return false;
    const [one, other] = [values.get(a), values.get(b)];
    return one !== undefined && other !== undefined ? one !== other : Boolean(byWording.get(a)?.includes(b));
  };
  const conflicts = new Map(claims.map((claim) => [claim, claims.filter((other) => disagree(claim, other))]));
  const missing = [...new Set(wanted)].filter((facet) => !claims.some((claim) => claim.facet === facet));
  const isConflicted = [...conflicts.values()].some((others) => others.length > 0);
  const grade =
    claims.length === 0 ? "unknown" : isConflicted ? "conflicted" : missing.length > 0 ? "partial" : "sufficient";
  return { grade, missing, conflicts };
}

function statedValue(claim: Claim, present: Present): string | undefined {
  if (claim.value === undefined) return claim.date;
  const quantity = isNumeric(claim.value) ? quantityOf(claim, present) : undefined;
  if (!quantity || E.isLeft(quantity)) return wordingKey(claim.value);
  const { value, unit } = quantity.right;
  return `${Number(showDecimal(value))} ${knownUnit(unit ?? "") ?? ""}`;
}
