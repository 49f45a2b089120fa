import * as E from "fp-ts/Either";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import { showValue } from "../../../core/problem.js";
import type { Operand } from "../../../core/recall/evidence/operand.js";
import { type Place, type Source, type VerifiedSpan, verifySpan } from "../../../core/recall/evidence/verified-span.js";
import { type Reference, showReference } from "../../../core/recall/reference.js";
import type { Day, Zone } from "../../../core/recall/time/calendar.js";
import type { Present } from "../../../core/recall/time/parse-period.js";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import type { SessionContext } from "../../engine/session-context.js";
import {
  type Decoded,
  integer,
  type Kind,
  messageReference,
  optional,
  record,
  refusal,
  text,
  unlisted,
} from "../../tools/arguments.js";
import { locateMessage } from "../../tools/locate.js";
import { loadSource } from "./load-source.js";

// How the evidence tools take citations in, and give verified spans back.

export const MOST_CITATIONS = 50;
const MOST_RIVALS = 5;

/** Also reads hermes-lcm's spelling, `lcm:17:120-180`. */
const exactReference: Kind<Reference> = {
  ...messageReference,
  read: (given, clock) =>
    messageReference.read(typeof given === "string" ? given.replace(/^lcm:(?=[\d:-]+$)/, "#") : given, clock),
};

/** The fields that say where a span is. */
export const placeShape = {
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

export const citing = (place: Place): Citation => ({ exact_ref: place });

/** Holds citations against the archive, reading each message once. A left says why one does not hold. */
export async function verifyCitations(
  context: SessionContext,
  citations: readonly Citation[],
): Promise<E.Either<string, Operand>[]> {
  const sources = new Map<string, Promise<E.Either<string, Source>>>();
  const verify = async (cited: Citation): Promise<E.Either<string, Operand>> => {
    const { quote, value, unit, key, label, date, span_start, span_end } = cited;
    const reference = cited.exact_ref ?? cited.store_id ?? cited.assertion_id;
    if (!reference) return E.left('exact_ref is required: pass the message, such as "#17"');
    const sessionId = reference.sessionId ?? cited.session_id ?? context.key.id;
    const name = `${reference.id} ${sessionId}`;
    const loading = sources.get(name) ?? load(context, { sessionId, id: reference.id });
    sources.set(name, loading);
    const source = await loading;
    if (E.isLeft(source)) return source;
    const offsets =
      span_start || span_end ? { start: span_start ?? 0, end: span_end ?? source.right.text.length } : reference.span;
    const span = verifySpan(source.right, offsets, quote);
    return E.isLeft(span) ? span : E.right({ ...span.right, value, unit, key, label, date });
  };
  return Promise.all(citations.map(verify));
}

async function load(context: SessionContext, reference: Reference): Promise<E.Either<string, Source>> {
  try {
    const { sessionId, message } = await locateMessage(context, reference);
    return E.right(await loadSource(context.archive, sessionId, message));
  } catch (error) {
    if (!(error instanceof TidemarkError) || error.code !== "INVALID_OPTION") throw error;
    return E.left(error.message.replace(/\.$/, ""));
  }
}

/** All of them, or a refusal that names each one that does not hold as `${noun} N`. */
export async function verifyAll(
  context: SessionContext,
  citations: readonly Citation[],
  noun: string,
): Promise<Operand[]> {
  const results = await verifyCitations(context, citations);
  const complaints = results.flatMap((result, index) =>
    E.isLeft(result) ? `${noun} ${index + 1}: ${result.left}.` : [],
  );
  if (complaints.length > 0) throw refusal(complaints.join(" "));
  return accepted(results);
}

export const accepted = <Value>(results: readonly E.Either<string, Value>[]): Value[] =>
  results.flatMap((result) => (E.isRight(result) ? [result.right] : []));

/** Those that did not hold, by their position from 1. */
export function showRejected(results: readonly E.Either<string, unknown>[]): Fields[] | undefined {
  const rejected = results.flatMap((result, index) =>
    E.isLeft(result) ? { item: index + 1, reason: result.left } : [],
  );
  return rejected.length > 0 ? rejected : undefined;
}

export const showPlace = ({ key }: SessionContext, place: Place): string => showReference(place, key.id);

export const showRivals = (context: SessionContext, rivals: readonly Place[] = []): string[] | undefined =>
  rivals.length > 0 ? rivals.slice(0, MOST_RIVALS).map((rival) => showPlace(context, rival)) : undefined;

export const showEvidence = (context: SessionContext, zone: Zone, span: VerifiedSpan): Fields => ({
  exact_ref: showPlace(context, span),
  role: span.role,
  time: zone.show(span.at),
  quote: span.quote,
  cut: span.isCut || undefined,
  repeated_in_message: span.isRepeated || undefined,
});

/** The day that `question_date` names. */
export function questionDay(given: string | undefined, { now, zone, findDates }: Present): Day | undefined {
  if (given === undefined) return undefined;
  const [mention] = findDates(given.slice(0, 100), zone.dayOf(now));
  if (mention?.readings.length === 1 && !mention.lacks) return mention.readings[0];
  throw refusal(`question_date: expected a date such as "2025-03-01", got ${showValue(given)}.`);
}

/** The last instant of `question_date`. */
export function knownUntil(given: string | undefined, present: Present): number {
  const day = questionDay(given, present);
  return day === undefined ? Infinity : present.zone.startOf(day + 1) - 1;
}
