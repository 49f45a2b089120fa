import { QUOTE_CHARS } from "../../../core/recall/evidence/verified-span.js";
import { decodeArguments, defaulted, integer, optional, record } from "../../tools/arguments.js";
import { MOST_CITATIONS } from "./citations.js";

const shape = {
  max_refs: defaulted(integer(1, MOST_CITATIONS), 25),
  max_quote_chars: defaulted(integer(1, QUOTE_CHARS), QUOTE_CHARS),
  max_retrieval_calls: optional(integer(0, 2)),
  max_novel_refs: defaulted(integer(1, 8), 4),
};

/** Of hermes-lcm's budgets, those that mean something here. */
export const budgets = record(shape);

export const DEFAULT_BUDGETS = /* @__PURE__ */ decodeArguments(shape, {}, { now: 0 });
