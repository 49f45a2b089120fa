import { type Kind, subjectKey } from "../digest.js";
import type { ToolUse } from "../normalize.js";
import type { BriefOptions } from "../options.js";
import { isFileName, namesOf } from "../terms.js";
import { excerpt, quote, snippet, withoutColour } from "../text.js";
import { type Action, actionOf, declaredNames, newText, textsOf } from "./action.js";
import type { Findings } from "./findings.js";
import { jobOf } from "./job.js";
import { addError, commandFailed, hasFailedToChange, reportsError, type Seen, verdictLine, wasRun } from "./outcome.js";
import { addPlan } from "./plan.js";
import { addServiceCall } from "./service-call.js";
import { readShell } from "./shell.js";

const WEIGHT = { changed: 24, read: 6, ledger: 90, commit: 70, command: 8 };
/** An argument beyond this length is the body of a file or a document. */
const ARGUMENT_CHARS = 400;
/** A command says how it went at the end of its output. */
const TAIL_CHARS = 600;
/** Of older calls, only the short arguments and what they changed still count. */
const NAMES_REACH = 140;
/** A brief reaches back over routine commands by about one message for this many tokens of budget. */
const TOKENS_PER_COMMAND = 12;
const LISTING_CHARS = 3_000;
const CHANGING = /git commit|sed -i|> ?[\w.~]|> ?\/(?!dev)|\*\*\* /;
const NO_COMMIT = /^(?:nothing|no changes) (?:added )?to commit/m;
const LISTING = /^(?:ls|find|fd|tree|grep|rg|git (?:status|grep|ls-files))\b/;
/** Of older output, only the files listed and the names defined in it count. */
const RECENT = 40;
/** How much of a body or an output is read: more of the latest ones, whose names are the likeliest to be needed. */
const readable = (age: number): number => (age < 15 ? 16_000 : age < RECENT ? 6_000 : 600);

/** Adds the files, commands, errors, plans and looked-up facts of all tool calls. */
export function addToolUses(uses: readonly ToolUse[], findings: Findings, options: BriefOptions): void {
  // Newest first, so that what was settled or repeated later is known before it is spelled out.
  for (const use of uses.toReversed()) {
    const { id, name, input, result } = use;
    const age = findings.last - id;
    const action = actionOf(use, options.tools);
    const isFaded = age > Math.max(NAMES_REACH, options.maxTokens / TOKENS_PER_COMMAND) && !options.focus;
    const chars = readable(age);
    if (action.does !== "plan" && action.does !== "other")
      for (const text of textsOf(input)) {
        if (text.length <= ARGUMENT_CHARS) findings.mention(text, "argument", id);
        else if (!isFaded) findings.mention(excerpt(text, chars * 2, 0), "body", id);
      }
    if (isFaded && !isLasting(action, options)) continue;
    const output = withoutColour(excerpt(result?.text ?? "", chars, action.does === "run" ? TAIL_CHARS : 0));
    if (!wasRun(output)) continue;
    const seen = { id, name, input, result, output, failed: result?.isError || reportsError(output) };
    if (action.does === "plan") addPlan(findings, id, action.steps);
    else if (action.does === "other") addServiceCall(seen, findings, options.maxTokens);
    else if (age < RECENT && action.does !== "change") findings.mention(output, "output", id);
    if (action.does === "run") addRun(seen, action.command, findings, options);
    else if (action.does === "change") addChange(seen, action.paths, findings);
    else if (action.does === "read" && !seen.failed) addRead(seen, action.paths, findings);
    else if (action.does === "search") addListing(seen, findings);
  }
}

const isLasting = (action: Action, { commands = [] }: BriefOptions): boolean =>
  action.does === "run"
    ? commands.length > 0 || CHANGING.test(action.command)
    : action.does !== "read" && action.does !== "search";

const showPath = (path: string): string => snippet(path, 300).replace(/^\.\//, "");

const fileName = (path: string): string => showPath(path.slice(path.lastIndexOf("/") + 1));

function addFiles(findings: Findings, id: number, kind: "read" | "changed", paths: readonly string[]): void {
  for (const path of paths)
    if (findings.isNew(kind + path)) findings.add({ id, kind, by: "tool", text: showPath(path), weight: WEIGHT[kind] });
}

function addRead({ id, result }: Seen, paths: readonly string[], findings: Findings): void {
  addFiles(findings, id, "read", paths);
  const [path] = paths;
  if (!result || !path || paths.length > 1 || findings.last - id > NAMES_REACH) return;
  if (findings.isNew(`outline ${path} ${result.text.length}`))
    findings.locate(declaredNames(result.text), "defined", result.id, `Defined in ${fileName(path)}`, result.text);
}

/** The files that a search or a listing turned up. */
function addListing({ id, result, output }: Seen, findings: Findings): void {
  if (!result || findings.last - id > NAMES_REACH) return;
  findings.locate(
    namesOf(output.slice(0, LISTING_CHARS)).filter(isFileName),
    "listed",
    result.id,
    "Found by a search",
    output,
  );
}

function addChange(use: Seen, paths: readonly string[], findings: Findings): void {
  const failed = hasFailedToChange(use);
  if (!failed) addFiles(findings, use.id, "changed", paths);
  const source = !failed && paths.length === 1 ? newText(use.input) : "";
  const names = source ? declaredNames(source) : [];
  if (names.length > 0) findings.locate(names, "defined", use.id, `Written in ${fileName(paths[0] ?? "")}`, source);
  for (const path of use.result ? paths : []) {
    const subject = findings.settle(`change ${path}`, use.id);
    if (failed) addError(use, `${snippet(use.name, 80)} of ${showPath(path)}`, [subject], findings);
  }
}

function addRun(
  use: Seen,
  command: string,
  findings: Findings,
  { commands = [], maxTokens, focus }: BriefOptions,
): void {
  const { id, result, output } = use;
  const { line, folder, working, endsInWork, read, changed } = readShell(excerpt(command, 2_000, 0));
  addRead(use, read, findings);
  if (LISTING.test(line)) addListing(use, findings);
  if (!use.failed) addFiles(findings, id, "changed", changed);
  const isListed = commands.some((start) => [line, ...working].some((step) => `${step} `.startsWith(`${start} `)));
  if (working.length === 0 && !isListed) return;

  const jobs = result ? working.map((step) => jobOf(step, folder)) : [];
  for (const { name, covers } of jobs) for (const subject of [`ran ${name}`, ...covers]) findings.settle(subject, id);
  const { name = line, coveredBy = [`run ${line}`] } = jobs.at(-1) ?? {};
  const isCommit = working.some((step) => step.startsWith("git commit")) && result && !NO_COMMIT.test(output);
  const isRoutine = !isListed && !isCommit;
  if (isRoutine && !focus && findings.last - id > maxTokens / TOKENS_PER_COMMAND) return;
  const reruns = coveredBy.map(subjectKey);
  if (isRoutine && reruns.some((key) => findings.isSettled(key, id))) return;

  const shown = `\`${snippet(line, 120).replaceAll("`", "'")}\`${folder ? ` in ${fileName(folder.replace(/\/$/, ""))}` : ""}`;
  const failed = (use.failed && endsInWork) || commandFailed(output, endsInWork);
  if (failed) addError(use, shown, reruns, findings);
  const add = (kind: Kind, text: string, weight: number, subject?: string) =>
    findings.add({ id, kind, by: "tool", text, weight, ...(subject && { subjects: [subject] }) });
  const verdict = verdictLine(output);
  const outcome = failed ? " failed" : !result ? " (no result yet)" : verdict ? ` → ${quote(verdict, 120)}` : " ran";
  if (isListed) add("command", shown + outcome, WEIGHT.ledger, findings.settle(`ledger ${line}`, id));
  else if (failed) return;
  else if (isCommit) add("done", `git commit${outcome}`, WEIGHT.commit);
  else if (!line.includes("\n")) add("command", shown + outcome, WEIGHT.command, subjectKey(`ran ${name}`));
}
