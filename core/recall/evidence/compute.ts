import * as E from "fp-ts/Either";
import { pipe } from "fp-ts/function";
import type { Fields } from "../../transcript/json.js";
import { addMonths, type Day, fieldsOf, showDay } from "../time/calendar.js";
import type { Present } from "../time/parse-period.js";
import { absolute, minus, plus, showDecimal } from "./decimal.js";
import type { Operation } from "./infer-operation.js";
import { borneOut, dayOf, type Operand, type Quantity, quantityOf } from "./operand.js";
import { unitKey } from "./units.js";
import { bySaying, contains, isSameMessage } from "./verified-span.js";
import { wordingKey } from "./words.js";

export interface Computed {
  readonly result: string;
  readonly details: Fields;
  /** How each operand was read, in the order given. */
  readonly readings: readonly Fields[];
}

export interface Moment extends Present {
  /** The day on which the question is asked, if that is not today. */
  readonly asked: Day | undefined;
}

type Computation = (operands: readonly Operand[], moment: Moment) => E.Either<string, Computed>;

/** The result of an operation, or why it would not be sound. */
export function compute(
  operation: Operation,
  operands: readonly Operand[],
  moment: Moment,
): E.Either<string, Computed> {
  if (operands.length === 0) return E.left("Pass at least one operand.");
  return pipe(
    readAll(operands, (operand) => {
      if (operand.isCut) return E.left("it cites too much: pass a short quote");
      if (operand.isRepeated) return E.left("the quote occurs more than once in its message: quote more of it");
      return borneOut(operand, moment);
    }),
    E.chain(() => COMPUTATIONS[operation](operands, moment)),
  );
}

/** Every operand's reading, or all that is wrong with them. */
function readAll<Value>(
  operands: readonly Operand[],
  read: (operand: Operand) => E.Either<string, Value>,
): E.Either<string, (Value & { operand: Operand })[]> {
  const values: (Value & { operand: Operand })[] = [];
  const complaints: string[] = [];
  for (const [index, operand] of operands.entries()) {
    const reading = read(operand);
    if (E.isLeft(reading)) complaints.push(`Operand ${index + 1}: ${reading.left}.`);
    else values.push({ ...reading.right, operand });
  }
  return complaints.length > 0 ? E.left(complaints.join(" ")) : E.right(values);
}

/** Quantities of one unit, no two of which are the same number in the same place. */
const quantities = (operands: readonly Operand[], moment: Moment): E.Either<string, Quantity[]> =>
  pipe(
    readAll(operands, (operand) => quantityOf(operand, moment)),
    E.chain((all) => {
      if (new Set(all.map(({ unit }) => unitKey(unit ?? ""))).size > 1) {
        const units = all.map(({ unit }, index) => `operand ${index + 1}: ${unit ?? "none"}`).join(", ");
        return E.left(
          `The units are mixed (${units}), and nothing is converted. Compute each unit apart. Where a word was mistaken for a unit, pass the right unit, or "none".`,
        );
      }
      for (const [index, { operand, position }] of all.entries()) {
        const first = all.findIndex((other) => isSameMessage(other.operand, operand) && other.position === position);
        if (first < index) return E.left(`Operands ${first + 1} and ${index + 1} cite the same number: pass it once.`);
      }
      return E.right(all);
    }),
  );

const showQuantity = ({ value, chosenFrom }: Quantity): Fields => ({
  value: showDecimal(value),
  note: chosenFrom && `"${chosenFrom}" is ambiguous, and was read as passed in value.`,
});

const sum: Computation = (operands, moment) =>
  pipe(
    quantities(operands, moment),
    E.map((all) => ({
      result: showDecimal(all.map(({ value }) => value).reduce(plus)),
      details: { unit: all[0]?.unit },
      readings: all.map(showQuantity),
    })),
  );

const difference: Computation = (operands, moment) =>
  pipe(
    quantities(operands, moment),
    E.chain(([first, second, third]) => {
      if (!first || !second || third) return E.left("A difference takes two operands: the first minus the second.");
      const value = minus(first.value, second.value);
      return E.right({
        result: showDecimal(value),
        details: {
          unit: first.unit,
          formula: `${showDecimal(first.value)} - ${showDecimal(second.value)}`,
          absolute: showDecimal(absolute(value)),
        },
        readings: [first, second].map(showQuantity),
      });
    }),
  );

/** Operands with the same key count once. Without keys, each place counts once. */
const countDistinct: Computation = (operands) => {
  const keyed = operands.filter(({ key }) => key !== undefined).length;
  if (keyed > 0 && keyed < operands.length) return E.left("Pass a key with every operand, or with none.");
  const isSame = (a: Operand, b: Operand) =>
    a.key === undefined || b.key === undefined
      ? contains(a, b) || contains(b, a)
      : wordingKey(a.key) === wordingKey(b.key);
  const firsts = operands.map((operand) => operands.findIndex((other) => isSame(other, operand)));
  return E.right({
    result: String(firsts.filter((first, index) => first === index).length),
    details: { counted: keyed > 0 ? "distinct keys" : "distinct quotes, even if two tell of the same thing" },
    readings: firsts.map((first, index) => (first < index ? { same_as_operand: first + 1 } : {})),
  });
};

const showDated = ({ day, basis }: { day: Day; basis: string }): Fields => ({ date: showDay(day), date_from: basis });

const dateInterval: Computation = (operands, moment) =>
  pipe(
    readAll(operands, (operand) => dayOf(operand, moment)),
    E.chain((all) => {
      const [one, other = moment.asked ?? moment.zone.dayOf(moment.now), third] = all.map(({ day }) => day);
      if (one === undefined || third !== undefined)
        return E.left("An interval takes two operands, or one to measure from it to question_date.");
      const [from, to] = [Math.min(one, other), Math.max(one, other)];
      const [start, end] = [fieldsOf(from), fieldsOf(to)];
      const most = 12 * (end.year - start.year) + end.month - start.month;
      const months = addMonths(from, most) > to ? most - 1 : most;
      return E.right({
        result: String(to - from),
        details: {
          unit: "days",
          from: showDay(from),
          to: showDay(to),
          whole_weeks: Math.floor((to - from) / 7),
          whole_months: months,
          whole_years: Math.floor(months / 12),
        },
        readings: all.map(showDated),
      });
    }),
  );

const nameOf = ({ label, key, value, quote }: Operand): string => label ?? key ?? value ?? quote;

const order: Computation = (operands, moment) =>
  pipe(
    readAll(operands, (operand) => dayOf(operand, moment)),
    E.map((all) => {
      const sorted = all.toSorted((a, b) => a.day - b.day || bySaying(a.operand, b.operand));
      const hasTies = new Set(all.map(({ day }) => day)).size < all.length;
      return {
        result: sorted.map(({ operand }) => nameOf(operand)).join(" → "),
        details: {
          earliest_first: sorted.map((dated) => all.indexOf(dated) + 1),
          ties: hasTies ? "Operands of the same day are in the order in which they were said." : undefined,
        },
        readings: all.map(showDated),
      };
    }),
  );

/** What was said last wins. A date in a quote may be the value itself, so it counts only if it is passed as `date`. */
const latestFact: Computation = (operands, moment) =>
  pipe(
    readAll(operands, (operand) =>
      operand.date === undefined
        ? E.right({ day: moment.zone.dayOf(operand.at), basis: "the date of the message" })
        : dayOf(operand, moment),
    ),
    E.chain((all) => {
      if (new Set(operands.flatMap(({ key }) => (key === undefined ? [] : wordingKey(key)))).size > 1)
        return E.left("The operands have different keys: pass those about one thing.");
      const known = all.filter(({ day }) => day <= (moment.asked ?? Infinity));
      const [last, previous] = known.sort((a, b) => b.day - a.day || bySaying(b.operand, a.operand));
      if (!last) return E.left("Every operand is later than question_date.");
      const stated = ({ value, quote }: Operand) => value ?? quote;
      const isTied = previous?.day === last.day && bySaying(previous.operand, last.operand) === 0;
      if (isTied && stated(previous.operand) !== stated(last.operand))
        return E.left("The two latest operands were said at the same time and differ, so neither is the latest.");
      return E.right({
        result: stated(last.operand),
        details: { unit: last.operand.unit, operand: all.indexOf(last) + 1 },
        readings: all.map((dated) => ({
          ...showDated(dated),
          after_question_date: !known.includes(dated) || undefined,
        })),
      });
    }),
  );

const COMPUTATIONS: Readonly<Record<Operation, Computation>> = {
  sum,
  difference,
  count_distinct: countDistinct,
  date_interval: dateInterval,
  order,
  latest_fact: latestFact,
};
