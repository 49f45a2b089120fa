import { checkOptions } from "../../adapters/config/check-options.js";
import { callback, name, whole } from "../../adapters/config/codecs.js";
import { checked, optional } from "../../adapters/config/setting.js";
import { limits } from "../../core/limits.js";
import type { Format } from "../../core/ports/format.js";
import type { Resend } from "../../core/ports/models.js";
import { isFields } from "../../core/transcript/json.js";

const option = <Value>(allowed: string, is: (value: unknown) => boolean) => optional(checked<Value>(allowed, is), "");
const isTime = (value: unknown) => value === undefined || (typeof value === "number" && Math.abs(value) <= 8.64e15);

const format = option<string | Format>("a format or its name", (value) => typeof value === "string" || isFields(value));

const turnSchema = {
  format,
  system: option<unknown>("anything", () => true),
  tools: option<unknown>("anything", () => true),
  model: optional(name, ""),
  contextWindow: optional(whole(1), ""),
  maxOutputTokens: optional(whole(0), ""),
  resend: optional(callback<Resend<unknown>>(), ""),
  signal: option<AbortSignal>(
    "an AbortSignal",
    (value) => isFields(value) && typeof value.addEventListener === "function",
  ),
  focus: option<string>(
    `a text of at most ${limits.queryChars} characters`,
    (value) => typeof value === "string" && value.length <= limits.queryChars,
  ),
};

const recordSchema = {
  format,
  timestamps: option<readonly (number | undefined)[]>(
    "a list of Unix times in milliseconds",
    (value) => Array.isArray(value) && value.every(isTime),
  ),
};

export const checkTurnOptions = (options: unknown) => checkOptions(turnSchema, options);
export const checkRecordOptions = (options: unknown) => checkOptions(recordSchema, options);

export type TurnOptions = ReturnType<typeof checkTurnOptions>;
