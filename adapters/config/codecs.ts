import * as t from "io-ts";
import { limits } from "../../core/limits.js";
import { isFields } from "../../core/transcript/json.js";
import { checked } from "./setting.js";

export const flag = checked<boolean>("true or false", t.boolean.is);

export const text = checked<string>("a text", t.string.is);

export const name = checked<string>(
  `a text of 1 to ${limits.nameChars} characters`,
  (value) => typeof value === "string" && value.length > 0 && value.length <= limits.nameChars,
);

export const whole = (least: number) =>
  checked<number>(
    `a whole number of at least ${least}`,
    (value) => Number.isSafeInteger(value) && Number(value) >= least,
  );

export const share = checked<number>(
  "a share above 0 and at most 1, such as 0.7 for 70%",
  (value) => typeof value === "number" && value > 0 && value <= 1,
);

export const oneOf = <const Value extends string>(...values: Value[]) =>
  checked<Value>(`one of ${values.map((value) => `"${value}"`).join(", ")}`, (value) =>
    values.some((allowed) => allowed === value),
  );

export const listOf = <Value>(item: t.Type<Value>) =>
  checked<readonly Value[]>(`a list, each item ${item.name}`, t.array(item).is);

export const mapOf = <Value>(item: t.Type<Value>) =>
  checked<Readonly<Record<string, Value>>>(`a map, each value ${item.name}`, t.record(t.string, item).is);

export const callback = <Value>() => checked<Value>("a function", (value) => typeof value === "function");

/** An object that has the given method, such as a store or a sink. */
export const port = <Value>(what: string, method: string) =>
  checked<Value>(what, (value) => isFields(value) && typeof value[method] === "function");
