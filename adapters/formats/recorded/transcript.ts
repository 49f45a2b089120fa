import * as E from "fp-ts/Either";
import * as O from "fp-ts/Option";
import { readUsage } from "../../../core/fill/usage.js";
import { limits } from "../../../core/limits.js";
import type { Unreadable } from "../../../core/ports/format.js";
import type { FormatName } from "../../../core/ports/session.js";
import type { Fields } from "../../../core/transcript/json.js";
import { sliceText } from "../../../core/transcript/slice-text.js";
import { messageOf } from "../../tidemark-error.js";
import { builtInFormats } from "../index.js";
import { toStored } from "../stored-value.js";
import type { RecordedCompaction, RecordedLabels, RecordedRequest, RecordedSession } from "./recording.js";
import { OWN_SUMMARY, type SkipLog } from "./skip-log.js";

/** A session that a reader is putting together. It takes only messages that the engine will accept. */
export class Transcript {
  readonly messages: Fields[] = [];
  private readonly timestamps: (number | undefined)[] = [];
  private readonly requests = new Map<number, RecordedRequest>();
  private readonly compactions: RecordedCompaction[] = [];

  constructor(
    private readonly format: FormatName,
    private readonly skips: SkipLog,
  ) {}

  /** Adds a message and returns true, or reports why it cannot be read. */
  add(message: Fields, place: string, time: unknown): boolean {
    if (!this.accepts(message, place)) return false;
    this.push(message, time);
    return true;
  }

  /** Adds a message that has been checked. */
  push(message: Fields, time: unknown): void {
    this.messages.push(message);
    this.timestamps.push(timeOf(time));
  }

  accepts(message: Fields, place: string): boolean {
    const fault = faultIn(message, this.format);
    if (fault) this.skips.add("messages that cannot be read", `${place}, message${fault.path}: ${fault.reason}`);
    return !fault;
  }

  /** Notes the usage of the request whose reply starts at `before`. The last reading of a request holds. */
  measure(before: number, usage: unknown, model: unknown): void {
    const counts = O.toUndefined(readUsage(usage));
    if (counts && counts.prompt > 0) this.requests.set(before, { ...counts, before, model: labelOf(model) });
  }

  compacted(summary: unknown, place: string): void {
    this.skips.add(OWN_SUMMARY, place);
    this.compactions.push({ before: this.messages.length, summary: typeof summary === "string" ? summary : "" });
  }

  finish(labels: { readonly [Key in keyof RecordedLabels]?: unknown }): RecordedSession {
    // A message without a time is as old as the one before it or, at the start, the first that has one.
    let latest = this.timestamps.find((time) => time !== undefined);
    const timestamps = this.timestamps.map((time) => {
      latest = time ?? latest;
      return latest;
    });
    return {
      ...labelsOf(labels),
      format: this.format,
      messages: this.messages,
      timestamps,
      requests: [...this.requests.values()],
      compactions: this.compactions,
    };
  }
}

/** What would make the engine refuse a message. */
export function faultIn(message: unknown, formatName: string): Unreadable | undefined {
  const stored = toStored(message);
  if (E.isLeft(stored)) return stored.left;
  const format = builtInFormats.find(({ name }) => name === formatName);
  if (!format) return { path: "", reason: `the format "${formatName}" is not known` };
  try {
    const decoded = format.decode(message);
    return "reason" in decoded ? decoded : undefined;
  } catch (error) {
    return { path: "", reason: messageOf(error) };
  }
}

export const labelsOf = (labels: { readonly [Key in keyof RecordedLabels]?: unknown }): RecordedLabels => ({
  id: labelOf(labels.id),
  title: labelOf(labels.title),
  platform: labelOf(labels.platform),
  parent: labelOf(labels.parent),
});

export const labelOf = (value: unknown): string | undefined =>
  typeof value === "string" || typeof value === "number"
    ? sliceText(String(value), 0, limits.nameChars) || undefined
    : undefined;

/** As seconds this is the year 5138, and as milliseconds 1973. */
const LEAST_MILLISECONDS = 1e11;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/;

/** Unix milliseconds from Unix seconds or milliseconds, or from ISO text. With no zone that is UTC, as in SQLite. */
export function timeOf(value: unknown): number | undefined {
  const [, day, clock, zone = "Z"] = (typeof value === "string" && ISO_TIME.exec(value)) || [];
  const number = typeof value === "number" ? value * (value < LEAST_MILLISECONDS ? 1000 : 1) : Number.NaN;
  const time = day ? Date.parse(`${day}T${clock}${zone}`) : Math.round(number);
  return time > 0 && time <= 8.64e15 ? time : undefined;
}
