import { parseArgs } from "node:util";
import { closest } from "fastest-levenshtein";
import { showValue } from "../../core/problem.js";
import { type Command, type Option, usageError } from "./command.js";
import { usageOf } from "./help.js";

/** A command's operands and option values, checked against what it declares. */
export function parseArguments(command: Command, args: readonly string[]) {
  const declared = Object.entries(command.options);
  const options = Object.fromEntries(
    declared.map(([name, { value }]) => [name, { type: value ? "string" : "boolean" } as const]),
  );
  // Not strict, so that mistakes are put in this program's words.
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const values = tokens.flatMap((token) => {
    if (token.kind !== "option") return [];
    const option = declared.find(([name]) => name === token.name)?.[1];
    if (option) return [[token.name, readValue(option, token.rawName, token.value, token.inlineValue)] as const];
    const likely = token.rawName.startsWith("--")
      ? `Did you mean --${closest(token.name, Object.keys(options))}? `
      : "";
    throw usageError(
      `${token.rawName} is not an option of ${command.name}. ${likely}Put -- before text that starts with a dash.`,
    );
  });

  const words = command.operands.split(" ").filter(Boolean);
  const missing = words.filter((word) => !word.startsWith("["))[positionals.length];
  const extra = command.operands.includes("...") ? undefined : positionals[words.length];
  if (missing) throw usageError(`${missing.replace("...", "")} is missing. ${usageOf(command)}`);
  if (extra !== undefined) throw usageError(`${showValue(extra)} is one argument too many. ${usageOf(command)}`);
  return { operands: positionals, values: Object.fromEntries(values) };
}

function readValue({ value: kind }: Option, name: string, text: string | undefined, isInline = false) {
  if (!kind && text !== undefined) throw usageError(`${name} takes no value.`);
  if (!kind) return true;
  if (text === undefined || (!isInline && text.startsWith("--")))
    throw usageError(`${name} needs a value: ${name} ${kind}.`);
  if (kind !== "N") return text;
  if (/^\d{1,15}$/.test(text) && Number(text) > 0) return Number(text);
  throw usageError(`${name}: expected a whole number of at least 1, got ${showValue(text)}.`);
}
