import { maskSecrets } from "../../secrets.js";
import { isFields, parseJson } from "../../transcript/json.js";
import { type Kind, subjectKey } from "../digest.js";
import type { ToolUse } from "../normalize.js";
import type { BriefOptions } from "../options.js";
import { excerpt, quote, snippet, withoutColour } from "../text.js";
import { actionOf, declaredNames, textsOf } from "./action.js";
import type { Findings } from "./findings.js";
import { commandFailed, errorLine, reportsError, unwrap, verdictLine, wasRun } from "./outcome.js";
import { addPlan } from "./plan.js";
import { jobOf, readShell } from "./shell.js";
import { showJson } from "./show-json.js";

const WEIGHT = {
  changed: 24,
  read: 6,
  declared: 2,
  error: 70,
  ledger: 90,
  commit: 40,
  command: 8,
  deed: 110,
  record: 35,
  report: 14,
};
/** An argument beyond this length is the body of a file or a document. */
const ARGUMENT_CHARS = 400;
/** A command says how it went at the end of its output. */
const TAIL_CHARS = 600;
/** Names that only older output holds have faded too far to be listed. */
const OUTPUT_REACH = 140;
/** A brief reaches back over routine commands by about one message for this many tokens of budget. */
const TOKENS_PER_COMMAND = 12;
const RECORD_CHARS = 800;
const MOST_JSON_CHARS = 100_000;
const FIELD_NAME = /\b[A-Za-z_]{1,40}: |\([\w, ]{1,300}\) ×/g;
/** A tool with such a word in its name changes something, and must not be called again by mistake. */
const DEED =
  /(?:^|[^a-z])(?:create|update|delete|remove|add|set|send|post|book|cancel|modify|refund|return|exchange|transfer|submit|pay|schedule)(?![a-z])/;
/** How much of a body or an output is read: more of the latest ones, whose names are the likeliest to be needed. */
const readable = (age: number): number => (age < 15 ? 16_000 : age < 40 ? 6_000 : 600);

/** A call, with as much of its output as is read. Nothing in it is masked yet. */
interface Seen extends Omit<ToolUse, "result"> {
  readonly result: ToolUse["result"];
  readonly output: string;
  readonly failed: boolean;
}

/** Adds the files, commands, errors, plans and looked-up facts of all tool calls. */
export function addToolUses(uses: readonly ToolUse[], findings: Findings, options: BriefOptions): void {
  // Newest first, so that what was settled or repeated later is known before it is spelled out.
  for (const use of uses.toReversed()) {
    const { id, name, input, result } = use;
    const chars = readable(findings.last - id);
    const action = actionOf(use, options.tools);
    const output = withoutColour(excerpt(result?.text ?? "", chars, action.does === "run" ? TAIL_CHARS : 0));
    if (!wasRun(output)) continue;
    const seen = { id, name, input, result, output, failed: result?.isError || reportsError(output) };
    if (action.does === "plan") addPlan(findings, id, action.steps);
    else if (action.does === "other") addOther(seen, findings);
    else {
      if (findings.last - id < OUTPUT_REACH) findings.mention(output, "output", id);
      for (const text of textsOf(input))
        findings.mention(excerpt(text, chars * 2, 0), text.length > ARGUMENT_CHARS ? "body" : "argument", id);
    }
    if (action.does === "run") addRun(seen, action.command, findings, options);
    else if (action.does === "change") addChange(seen, action.paths, findings);
    else if (action.does === "read" && !seen.failed) addFiles(findings, id, "read", action.paths);
  }
}

const showPath = (path: string): string => snippet(path, 300).replace(/^\.\//, "");

function addFiles(findings: Findings, id: number, kind: "read" | "changed", paths: readonly string[]): void {
  for (const path of paths)
    if (findings.isNew(kind + path)) findings.add({ id, kind, by: "tool", text: showPath(path), weight: WEIGHT[kind] });
}

function addError({ id, result, output }: Seen, what: string, subject: string, findings: Findings): void {
  const text = `${what} failed: ${quote(errorLine(output), 180)}`;
  findings.add({ id: result?.id ?? id, kind: "error", by: "tool", text, weight: WEIGHT.error, subject });
}

function addChange(use: Seen, paths: readonly string[], findings: Findings): void {
  if (!use.failed) addFiles(findings, use.id, "changed", paths);
  if (!use.failed && paths.length === 1) addDeclarations(use, paths[0] ?? "", findings);
  for (const path of use.result ? paths : []) {
    const subject = findings.settle(`change ${path}`, use.id);
    if (use.failed) addError(use, `${snippet(use.name, 80)} of ${showPath(path)}`, subject, findings);
  }
}

/** The functions and types that a change wrote: what a reader would search the file for. */
function addDeclarations({ id, input }: Seen, path: string, findings: Findings): void {
  const names = declaredNames(input).filter((name) => findings.isNew(`${path} ${name}`));
  const file = names.length > 0 && showPath(path).split("/").at(-1);
  for (const name of names)
    findings.add({ id, kind: "declared", by: "tool", text: `${file}: ${name}`, weight: WEIGHT.declared });
}

function addRun(
  use: Seen,
  command: string,
  findings: Findings,
  { commands = [], maxTokens, focus }: BriefOptions,
): void {
  const { id, result, output } = use;
  const { line, working, endsInWork, read, changed } = readShell(excerpt(command, 2_000, 0));
  addFiles(findings, id, "read", read);
  if (!use.failed) addFiles(findings, id, "changed", changed);
  const isListed = commands.some((start) => [line, ...working].some((step) => `${step} `.startsWith(`${start} `)));
  if (working.length === 0 && !isListed) return;

  const jobs = result ? working.map((step) => findings.settle(`run ${jobOf(step)}`, id)) : [];
  const job = jobs.at(-1) ?? subjectKey(`run ${line}`);
  const isCommit = result && working.some((step) => step.startsWith("git commit"));
  const isPast = findings.isSettled(job, id) || (!focus && findings.last - id > maxTokens / TOKENS_PER_COMMAND);
  if (isPast && !isListed && !isCommit) return;

  const shown = `\`${snippet(line, 120).replaceAll("`", "'")}\``;
  const failed = (use.failed && endsInWork) || commandFailed(output, endsInWork);
  if (failed) addError(use, shown, job, findings);
  const add = (kind: Kind, text: string, weight: number, subject?: string) =>
    findings.add({ id, kind, by: "tool", text, weight, ...(subject && { subject }) });
  const verdict = verdictLine(output);
  const outcome = failed ? " failed" : !result ? " (no result yet)" : verdict ? ` → ${quote(verdict, 120)}` : " ran";
  if (isListed) add("command", shown + outcome, WEIGHT.ledger, findings.settle(`ledger ${line}`, id));
  else if (failed) return;
  else if (isCommit) add("done", `git commit${outcome}`, WEIGHT.commit);
  else if (!line.includes("\n")) add("command", shown + outcome, WEIGHT.command, job);
}

/** Any other tool: an order looked up, a ticket filed, a page fetched. What it returned may be known from nowhere else. */
function addOther(use: Seen, findings: Findings): void {
  const { id, name, input, result, output } = use;
  if (!result || input.skill) return;
  const isDeed = DEED.test(name.replace(/[A-Z]/g, "_$&").toLowerCase());
  const shownInput = showJson(input, 2_000);
  const call = `${snippet(name, 80)}(${snippet(shownInput, isDeed ? 320 : 160)})`;
  const subject = findings.settle(`call ${name} ${showJson(Object.values(input)[0] ?? "", 200)}`, id);
  const values = shownInput.replace(FIELD_NAME, "");
  // Of many records that were looked through, the one that matters is named again.
  const relevance = findings.isTalkedOf(values) ? 3 : 1;
  findings.mention(values, "argument", id);
  if (use.failed) {
    addError(use, call, subject, findings);
    return;
  }

  const data = result.text.length <= MOST_JSON_CHARS && /^\s*[[{]/.test(output) ? parseJson(result.text) : undefined;
  // What only repeats the call is left out.
  const news = isFields(data)
    ? Object.fromEntries(Object.entries(data).filter(([key, value]) => value !== input[key]))
    : data;
  const text = data === undefined ? maskSecrets(unwrap(output)) : showJson(news, RECORD_CHARS * 2);
  findings.mention(text.replace(FIELD_NAME, ""), data === undefined ? "output" : "body", id);
  const add = (kind: Kind, chars: number, weight: number) =>
    findings.add({ id: result.id, kind, by: "tool", text: `${call} → ${quote(text, chars)}`, weight });
  const share = relevance * Math.min(1, 0.2 + text.length / 100);
  if (isDeed) add("done", 240, WEIGHT.deed);
  else if (data !== undefined) add("turn", RECORD_CHARS, WEIGHT.record * share);
  else if (text) add("turn", 240, WEIGHT.report * share);
}
