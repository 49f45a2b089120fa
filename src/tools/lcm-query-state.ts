import { kinds } from "../../core/recall/evidence/statements.js";
import type { Decoded } from "./arguments.js";
import { choice, defaulted, integer, list, optional, required, role, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";

const shape = {
  subject_key: required(text, '"user:self", "person:alex", or words such as "staging port"'),
  predicate_key: optional(text, "Further words that the sentence must hold"),
  kinds: optional(list(choice(kinds))),
  speaker_role: optional(role),
  as_of: optional(text, "Only what was said by this date or time"),
  limit: defaulted(integer(1, 50), 25),
  offset: defaulted(integer(0), 0),
  scope_key: unlisted(optional(text)),
};

export type Args = Decoded<typeof shape>;

export const lcmQueryState = defineTool({
  description:
    "List what was stated about a subject in all of the user's conversations, newest first: quoted sentences, each with its kind and those that may contradict it. Matches words, not meaning.",
  arguments: shape,
  run: async (context, args) => (await import("./on-demand/index.js")).queryState(context, args),
});
