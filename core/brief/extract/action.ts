import { type Fields, isFields } from "../../transcript/json.js";
import type { ToolUse } from "../normalize.js";
import type { BriefOptions } from "../options.js";
import { namesOf } from "../terms.js";
import { type Step, stepsOf } from "./plan.js";

/** What a tool call does. */
export type Action =
  | { readonly does: "read" | "change"; readonly paths: readonly string[] }
  | { readonly does: "run"; readonly command: string }
  | { readonly does: "plan"; readonly steps: readonly Step[] }
  | { readonly does: "search" | "other" };

const PATH = /^(?:(?:target|absolute|relative|notebook)_?)?(?:file_?)?(?:path|file|filename)$/i;
const COMMAND = /^(?:command|cmd|script)$/i;
const NEW_TEXT = /^(?:contents?|text|file_?text|edits|diff|patch|code_?edit|new_?[a-z]+|insert_?text)$/i;
const SEARCH = /^(?:pattern|regex|glob)$/i;
const CHANGING_NAME = /write|edit|creat|delet|remov|replac|append|save|move/i;
/** Beside these, a path is that of a web request, and a pattern is more than a search. */
const NO_FILE_WORK = /^(?:method|replacement)$/i;
const REMOVES_FILE = /(?:delete|remove)_?(?:file|dir|folder)/i;
const PATCHED_FILE = /^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ b\/)(.{1,300})$/gm;

export const patchedFiles = (patch: string): string[] =>
  Array.from(patch.matchAll(PATCHED_FILE), ([, path = ""]) => path);

/** Goes by the shape of the arguments, since every host names its tools differently. The host's own rules come first. */
export function actionOf({ name, input }: ToolUse, rules: BriefOptions["tools"]): Action {
  const keys = Object.keys(input);
  const textAt = (pattern: RegExp) => asText(input[keys.find((key) => pattern.test(key)) ?? ""]);

  const rule = rules && Object.hasOwn(rules, name) ? rules[name] : undefined;
  if (rule) {
    const value = rule.argument === undefined ? Object.values(input).find(asText) : input[rule.argument];
    const text = asText(value);
    if (text && rule.does === "run") return { does: "run", command: text };
    if (text && (rule.does === "read" || rule.does === "change"))
      return { does: rule.does, paths: Array.isArray(value) ? value : [text] };
  }

  const [path, command] = [textAt(PATH), textAt(COMMAND)];
  if (keys.some((key) => NO_FILE_WORK.test(key)) || REMOVES_FILE.test(name)) return { does: "other" };
  if (textAt(SEARCH)) return { does: "search" };
  if (path) {
    // An editor tool with several commands says in `command` which one this is.
    const changes = keys.some((key) => NEW_TEXT.test(key)) || CHANGING_NAME.test(command ?? name);
    if (changes) return { does: "change", paths: [path] };
    return /^ls$|list|dir/i.test(name) ? { does: "search" } : { does: "read", paths: [path] };
  }
  if (command) return { does: "run", command };
  const paths = patchedFiles(textAt(/^(?:input|patch|diff)$/i) ?? "");
  if (paths.length > 0) return { does: "change", paths };
  const steps = stepsOf(input);
  return steps ? { does: "plan", steps } : { does: "other" };
}

function asText(value: unknown): string | undefined {
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(" ");
  return typeof value === "string" ? value : undefined;
}

/** The texts among a call's arguments, a few levels deep. */
export function textsOf(value: unknown, depth = 4, texts: string[] = []): string[] {
  if (typeof value === "string") texts.push(value);
  else if (depth > 0 && (Array.isArray(value) || isFields(value)))
    for (const item of Object.values(value)) textsOf(item, depth - 1, texts);
  return texts;
}

const DECLARATION = new RegExp(
  String.raw`\n(?:\+| {0,6}\d{1,6}[→\t:])?(?:${[
    // Functions and types, methods, and fields.
    String.raw`[ \t]{0,8}(?:(?:export|pub|public|private|readonly|async|static|get) )*(?:(?:def|fn|function|class|interface|struct|enum|type|func(?: \([^)\n]{1,60}\))?) (\w{5,60})\b|(\w{5,60})(?:\([^()\n]{0,120}\)(?:: [^\n]{1,80})? \{$|\??: [^\n]{1,80};$| +[\w.*[\]]{1,40}(?:$| +[\x60/])))`,
    // Constants and variables of the whole file.
    String.raw`(?:(?:export )?(?:const|let|var) )?(\w{5,60})(?= =|: )`,
  ].join("|")})`,
  "gm",
);
const SOURCE_CHARS = 40_000;

/** What a change writes. */
export const newText = (input: Fields): string =>
  Object.keys(input)
    .filter((key) => key === "input" || NEW_TEXT.test(key))
    .flatMap((key) => textsOf(input[key]))
    .join("\n");

/** The functions and types declared in source text, whose lines may be numbered. */
export function declaredNames(source: string): string[] {
  const names = Array.from(
    `\n${source.slice(0, SOURCE_CHARS)}`.matchAll(DECLARATION),
    (match) => match[1] ?? match[2] ?? match[3],
  );
  return namesOf(names.join(" "));
}
