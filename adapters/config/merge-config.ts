import * as E from "fp-ts/Either";
import { type Problem, problem, showValue } from "../../core/problem.js";
import { isFields } from "../../core/transcript/json.js";
import { type Findings, nodes, ownAssignments } from "./assignment.js";
import { type Environment, readEnvironment } from "./environment.js";
import { isHermesConfig, readHermesConfig } from "./hermes-config.js";
import { isBlank, parseAsText, readingsOf, typed } from "./readings.js";
import type { EngineOptions } from "./schema/index.js";
import { isSetting } from "./setting.js";

export interface Sources {
  readonly file?: { readonly name: string; readonly text: string } | undefined;
  readonly env?: Environment | undefined;
  readonly options?: EngineOptions | undefined;
}

const MOST_FILE_CHARS = 1_000_000;
const MOST_COMPLAINTS = 20;
/** Much of Europe writes thousands so. */
const GROUPED = /^\s*[1-9]\d{0,2}\.000\s*$/;

/** The options that the sources add up to, setting by setting: options over environment over file. */
export function mergeConfig({ file, env = {}, options }: Sources): E.Either<Problem, EngineOptions> {
  const merged: Record<string, unknown> = {};
  const complaints: string[] = [];

  function take(source: string, findings: Findings, isText: boolean): void {
    for (const complaint of findings.complaints) complaints.push(`${source}: ${complaint}`);
    for (const { key, name, value } of findings.assignments) {
      const node = nodes.get(key);
      if (!node || !isSetting(node)) throw new RangeError(`${key} is not a setting.`);
      const fits = (each: unknown) => E.isRight(node.codec.decode(each));
      const reading = (isText ? readingsOf(value) : [value]).find(fits);
      const complain = (what: string) => complaints.push(`${source}: ${name}: ${what}`);
      if (reading === undefined)
        complain(`expected ${node.codec.name}, got ${showValue(isText ? typed(value) : value)}`);
      else if (typeof reading === "number" && GROUPED.test(String(value)) && fits(reading * 1000))
        complain(`${showValue(value)} may mean ${reading} or ${reading * 1000}; write it without the dot`);
      else assign(merged, key.split("."), reading);
    }
  }

  if (file) take(file.name, readFile(file.text), true);
  take("environment", readEnvironment(env), true);
  take(
    "options",
    ownAssignments(options, (value) => value === undefined),
    false,
  );
  if (complaints.length === 0) return E.right(merged);
  return E.left(problem("INVALID_OPTION", `${complaints.slice(0, MOST_COMPLAINTS).join(".\n")}.`));
}

function readFile(text: string): Findings {
  const parsed =
    text.length > MOST_FILE_CHARS ? E.left(`it has over ${MOST_FILE_CHARS} characters`) : parseAsText(text);
  if (E.isLeft(parsed)) return { assignments: [], complaints: [`expected settings as YAML or JSON: ${parsed.left}`] };
  return isHermesConfig(parsed.right) ? readHermesConfig(parsed.right) : ownAssignments(parsed.right, isBlank);
}

function assign(target: Record<string, unknown>, [key = "", ...rest]: readonly string[], value: unknown): void {
  const section = { ...(isFields(target[key]) && target[key]) };
  if (rest.length > 0) assign(section, rest, value);
  target[key] = rest.length > 0 ? section : value;
}
