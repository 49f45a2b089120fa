import { maskSecrets } from "../../secrets.js";
import { type Fields, isFields } from "../../transcript/json.js";
import { type Speaker, subjectKey } from "../digest.js";
import { oneLine, shorten } from "../text.js";
import type { Findings } from "./findings.js";

const WEIGHT = { open: 90, done: 14 };
const PLAN = "plan";
const DONE = /^(?:completed?|done|finished)$/i;
const OPEN = /^(?:pending|in[_ -]?progress|todo|open|not[_ -]?started|blocked|failed|incomplete)$/i;

export interface Step {
  readonly text: string;
  readonly isDone: boolean;
}

/** The steps in a call that sets a to-do list: an argument that lists objects with a text and a status. */
export function stepsOf(input: Fields): Step[] | undefined {
  for (const value of Object.values(input)) {
    if (!Array.isArray(value)) continue;
    const steps = value.filter(isFields).flatMap((item) => {
      const text = item.content ?? item.step ?? item.title ?? item.task ?? item.text;
      const status = typeof item.status === "string" ? item.status : "";
      if (typeof text !== "string" || !(DONE.test(status) || OPEN.test(status))) return [];
      return { text: shorten(oneLine(maskSecrets(text)), 200), isDone: DONE.test(status) };
    });
    if (steps.length > 0) return steps;
  }
  return undefined;
}

/** A step that supersedes its own earlier state, be that done or open. */
export function addStep(findings: Findings, id: number, by: Speaker, text: string, isDone: boolean): void {
  const kind = isDone ? "done" : "open";
  findings.add({ id, kind, by, text, weight: WEIGHT[kind] / 2, subjects: [findings.settle(`step ${text}`, id)] });
}

/** A to-do list replaces the open steps of the one before it. Done steps stay done until a list opens them again. */
export function addPlan(findings: Findings, id: number, steps: readonly Step[]): void {
  findings.settle(PLAN, id);
  for (const { text, isDone } of steps) {
    const step = findings.settle(`step ${text}`, id);
    const kind = isDone ? "done" : "open";
    findings.add({
      id,
      kind,
      by: "assistant",
      text,
      weight: WEIGHT[kind],
      subjects: [isDone ? step : subjectKey(PLAN)],
    });
  }
}
