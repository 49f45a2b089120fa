import * as E from "fp-ts/Either";
import { findConflicts } from "../../core/recall/evidence/find-conflicts.js";
import { isAboutSpeaker, kindOf, kinds, type Statement } from "../../core/recall/evidence/statements.js";
import { bySaying } from "../../core/recall/evidence/verified-span.js";
import { hasWords, keyWordsOf } from "../../core/recall/evidence/words.js";
import { type Present, parsePeriod } from "../../core/recall/time/parse-period.js";
import type { Role } from "../../core/transcript/message.js";
import type { Archive } from "../archive/archive.js";
import { showEvidence, showRivals } from "../recall/evidence/citations.js";
import { type Hit, SPEAKING_ROLES, statementsIn } from "../recall/evidence/find-statements.js";
import { searchText } from "../recall/search-text.js";
import { presentOf } from "../recall/time/present.js";
import { readTime } from "../recall/time/read-time.js";
import { choice, defaulted, integer, list, optional, refusal, required, role, text, unlisted } from "./arguments.js";
import { defineTool } from "./define-tool.js";
import { reachNote } from "./locate.js";
import { noteOf } from "./note-of.js";
import { listPage } from "./show.js";

/** Fixed, so that the pages of one query agree. */
const MOST_MESSAGES = 200;
const MOST_CLAIMS = 200;
const SELF = /^(user|assistant)(?::self)?$/i;

export const lcmQueryState = defineTool({
  description:
    "List what was stated about a subject in all of the user's conversations, newest first: quoted sentences, each with its kind and those that may contradict it. Matches words, not meaning.",
  arguments: {
    subject_key: required(text, '"user:self", "person:alex", or words such as "staging port"'),
    predicate_key: optional(text, "Further words that the sentence must hold"),
    kinds: optional(list(choice(kinds))),
    speaker_role: optional(role),
    as_of: optional(text, "Only what was said by this date or time"),
    limit: defaulted(integer(1, 50), 25),
    offset: defaulted(integer(0), 0),
    scope_key: unlisted(optional(text)),
  },
  async run(context, args) {
    const { archive } = context;
    const present = await presentOf(context.runtime);
    const to = args.as_of === undefined ? Infinity : endOf(args.as_of, present);
    const self = role.read(SELF.exec(args.subject_key.trim())?.[1], present);
    const subject = self ? "" : wordsIn(args.subject_key);
    const about = [args.predicate_key, args.scope_key].map((key = "") => wordsIn(key)).join(" ");
    const speaker = args.speaker_role ?? self;
    const query = `${subject} ${about}`.trim();
    if (!query && !self) throw refusal('subject_key: pass words, such as "staging port" or "person:alex".');

    const roles = speaker ? [speaker] : SPEAKING_ROLES;
    const hits = query
      ? await searchText(archive, { query, roles, to, order: "newest", limit: MOST_MESSAGES })
      : await newestOf(archive, roles, to);
    const isOnSubject = (statement: Statement) =>
      self
        ? statement.role === self && isAboutSpeaker(statement)
        : hasWords(statement.reading.text, subject) ||
          (hasWords(statement.speaker ?? "", subject) && isAboutSpeaker(statement));
    const matching = (await statementsIn(archive, hits))
      .flat()
      .filter((statement) => isOnSubject(statement) && (!about.trim() || hasWords(statement.reading.text, about)))
      .filter((statement) => args.kinds?.includes(kindOf(statement)) ?? true)
      .sort((a, b) => bySaying(b, a));
    const claims = matching.slice(0, MOST_CLAIMS);

    const conflicts = findConflicts(claims);
    const { shown, next } = await listPage(claims, args, (claim) => ({
      kind: kindOf(claim),
      speaker: claim.speaker,
      ...showEvidence(context, present.zone, claim),
      may_conflict_with: showRivals(context, conflicts.get(claim)),
    }));
    const note = noteOf(
      claims.length === 0 && "No sentence matches. Try fewer words or filters, or lcm_grep.",
      (hits.length === MOST_MESSAGES || matching.length > claims.length) &&
        "There may be more than these: narrow the query with predicate_key or as_of.",
      reachNote(context),
    );
    return { claims: shown, total: claims.length, note, next };
  },
});

/** "person:alex" is "alex", and "lives_in" is "lives". */
function wordsIn(key: string): string {
  const name = key.replace(/^[a-z]+:(?=[^\s/])/i, "").replace(/[_.]+/g, " ");
  return keyWordsOf(name).size > 0 ? [...new Set(keyWordsOf(name).values())].join(" ") : name.trim();
}

/** The last instant of a time, or of a day or period in the engine's zone. */
function endOf(given: string, present: Present): number {
  const instant = readTime(given, present, "end");
  if (instant !== undefined) return instant;
  const period = parsePeriod(given, present);
  if (E.isLeft(period)) throw refusal(period.left.message.replace(/^period/, "as_of"));
  return period.right.end - 1;
}

async function newestOf(archive: Archive, roles: readonly Role[], to: number): Promise<Hit[]> {
  const hits: (Hit & { at: number })[] = [];
  for (const { id: sessionId } of await archive.sessions()) {
    for (const [index, { role, at }] of (await archive.state(sessionId)).headers.entries())
      if (at <= to && roles.includes(role)) hits.push({ sessionId, id: index + 1, at });
  }
  return hits.sort((a, b) => b.at - a.at || b.id - a.id).slice(0, MOST_MESSAGES);
}
