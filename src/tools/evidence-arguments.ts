import { QUOTE_CHARS } from "../../core/recall/evidence/verified-span.js";
import type { Reference } from "../../core/recall/reference.js";
import { isFields } from "../../core/transcript/json.js";
import {
  type Decoded,
  defaulted,
  defaultsOf,
  integer,
  type Kind,
  messageReference,
  optional,
  record,
  text,
  unlisted,
} from "./arguments.js";

// The arguments that the evidence tools share.

export const MOST_CITATIONS = 50;

/** Also reads hermes-lcm's spelling, `lcm:17:120-180`. */
const exactReference: Kind<Reference> = {
  ...messageReference,
  read: (given, clock) =>
    messageReference.read(typeof given === "string" ? given.replace(/^lcm:(?=[\d:-]+$)/, "#") : given, clock),
};

/** The fields that say where a span is. */
const placeShape = {
  exact_ref: optional(exactReference, '"#17", "chat-42#17" or "#17:120-180"'),
  quote: optional(text, "Words copied from that message"),
  store_id: unlisted(optional(exactReference)),
  assertion_id: unlisted(optional(exactReference)),
  session_id: unlisted(optional(text)),
  span_start: unlisted(optional(integer(0))),
  span_end: unlisted(optional(integer(1))),
};

export const operandShape = {
  ...placeShape,
  value: optional(text),
  unit: optional(text),
  key: optional(text, "Words of the quote that name the thing"),
  label: optional(text),
  date: optional(text),
};

export type Citation = Partial<Decoded<typeof operandShape>>;

const citationOf = (fields: Kind<Citation>): Kind<Citation> => ({
  ...fields,
  expected: 'an object such as { "exact_ref": "#17", "quote": "…" }',
  read: (given, clock) => fields.read(isFields(given) ? given : { exact_ref: given }, clock),
});

/** Either also reads a bare reference. They differ in how much their schemas list. */
export const operand = citationOf(record(operandShape));
export const citation = { ...operand, schema: record(placeShape).schema };

const budgetShape = {
  max_refs: defaulted(integer(1, MOST_CITATIONS), 25),
  max_quote_chars: defaulted(integer(1, QUOTE_CHARS), QUOTE_CHARS),
  max_retrieval_calls: optional(integer(0, 2)),
  max_novel_refs: defaulted(integer(1, 8), 4),
};

/** Of hermes-lcm's budgets, those that mean something here. */
export const budgets = unlisted(defaulted(record(budgetShape), defaultsOf(budgetShape)));
