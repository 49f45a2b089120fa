import { maskSecrets } from "../../secrets.js";
import { type Kind, subjectKey } from "../digest.js";
import type { ToolUse } from "../normalize.js";
import type { BriefOptions } from "../options.js";
import { excerpt, oneLine, quote, shorten } from "../text.js";
import { actionOf, textsOf } from "./action.js";
import type { Findings } from "./findings.js";
import {
  commandFailed,
  compactJson,
  errorLine,
  reportsError,
  showJson,
  unwrap,
  verdictLine,
  wasRun,
} from "./outcome.js";
import { addPlan } from "./plan.js";
import { jobOf, readShell } from "./shell.js";

const WEIGHT = { changed: 24, read: 4, error: 60, ledger: 90, commit: 40, command: 8, record: 45, report: 14 };
/** An argument beyond this length is the body of a file or a document. */
const ARGUMENT_CHARS = 400;
const FIELD_NAME = /\b\w{1,40}"?: /g;
/** How much of a body or an output is read: more of the latest ones, whose names are the likeliest to be needed. */
const readable = (age: number): number => (age < 40 ? 8_000 : 1_000);

/** A call, with as much of its output as is read, masked. */
interface Seen extends ToolUse {
  readonly output: string;
  readonly failed: boolean;
}

/** Adds the files, commands, errors, plans and looked-up facts of all tool calls. */
export function addToolUses(uses: readonly ToolUse[], findings: Findings, options: BriefOptions): void {
  for (const use of uses) {
    const { id, name, input, result } = use;
    const chars = readable(findings.last - id);
    const output = maskSecrets(excerpt(result?.text ?? "", chars, 500));
    if (!wasRun(output)) continue;
    const action = actionOf(use, options.tools);
    if (action.does === "plan") {
      addPlan(findings, id, action.steps);
      continue;
    }
    findings.mention(action.does === "other" ? output.replace(FIELD_NAME, "") : output, "output", id);
    if (action.does === "other") findings.mention(showJson(input, chars).replace(FIELD_NAME, ""), "argument", id);
    else
      for (const text of textsOf(input))
        findings.mention(
          maskSecrets(excerpt(text, chars * 2, 0)),
          text.length > ARGUMENT_CHARS ? "body" : "argument",
          id,
        );

    const seen = {
      id,
      name: shorten(oneLine(name), 80),
      input,
      ...(result && { result }),
      output,
      failed: result?.isError || reportsError(output),
    };
    if (action.does === "run") addRun(seen, action.command, findings, options.commands ?? []);
    else if (action.does === "other") addLookup(seen, findings);
    else if (action.does === "change") addChange(seen, action.paths, findings);
    else if (action.does === "read" && !seen.failed) addFiles(findings, id, "read", action.paths);
  }
}

const showPath = (path: string): string => shorten(oneLine(maskSecrets(path)), 300).replace(/^\.\//, "");

function addFiles(findings: Findings, id: number, kind: "read" | "changed", paths: readonly string[]): void {
  for (const path of paths) findings.add({ id, kind, by: "tool", text: showPath(path), weight: WEIGHT[kind] });
}

function addError({ id, result, output }: Seen, what: string, subject: string, findings: Findings): void {
  const text = `${what} failed: ${quote(errorLine(output), 180)}`;
  findings.add({ id: result?.id ?? id, kind: "error", by: "tool", text, weight: WEIGHT.error, subject });
}

function addChange(use: Seen, paths: readonly string[], findings: Findings): void {
  if (!use.failed) addFiles(findings, use.id, "changed", paths);
  for (const path of use.result ? paths : []) {
    const subject = findings.settle(`change ${path}`, use.id);
    if (use.failed) addError(use, `${use.name} of ${showPath(path)}`, subject, findings);
  }
}

function addRun(use: Seen, command: string, findings: Findings, ledger: readonly string[]): void {
  const { id, result, output } = use;
  const { line, working, read, changed } = readShell(maskSecrets(excerpt(command, 2_000, 0)));
  addFiles(findings, id, "read", read);
  if (!use.failed) addFiles(findings, id, "changed", changed);
  const isListed = ledger.some((start) => [line, ...working].some((step) => `${step} `.startsWith(`${start} `)));
  if (working.length === 0 && !isListed) return;

  const shown = `\`${shorten(oneLine(line), 120).replaceAll("`", "'")}\``;
  const failed = use.failed || commandFailed(output);
  const jobs = result ? working.map((step) => findings.settle(`run ${jobOf(step)}`, id)) : [];
  const job = jobs.at(-1) ?? subjectKey(`run ${line}`);
  if (failed) addError(use, shown, job, findings);
  const add = (kind: Kind, text: string, weight: number, subject?: string) =>
    findings.add({ id, kind, by: "tool", text, weight, ...(subject && { subject }) });
  const verdict = verdictLine(output);
  const outcome = failed ? " failed" : !result ? " (no result yet)" : verdict ? ` → ${quote(verdict, 120)}` : " ran";
  if (isListed) add("command", shown + outcome, WEIGHT.ledger, findings.settle(`ledger ${line}`, id));
  else if (failed) return;
  else if (result && working.some((step) => step.startsWith("git commit")))
    add("done", `git commit${outcome}`, WEIGHT.commit);
  else add("command", shown + outcome, WEIGHT.command, job);
}

/** Any other tool: an order looked up, a ticket filed, a page fetched. What it returned may be known from nowhere else. */
function addLookup(use: Seen, findings: Findings): void {
  const { id, name, input, result, output } = use;
  const call = `${name}(${shorten(oneLine(showJson(input, 200)), 200).replaceAll('"', "'")})`;
  if (!result) return;
  const subject = findings.settle(`call ${name} ${showJson(Object.values(input)[0] ?? "", 200)}`, id);
  if (use.failed) {
    addError(use, call, subject, findings);
    return;
  }
  const record = compactJson(result.text);
  const text = record ?? unwrap(output);
  if (!text) return;
  const weight = (record ? WEIGHT.record : WEIGHT.report) * Math.min(1, 0.2 + text.length / 100);
  findings.add({
    id: result.id,
    kind: "turn",
    by: "tool",
    text: `${call} → ${quote(text, record ? 700 : 240)}`,
    weight,
  });
}
