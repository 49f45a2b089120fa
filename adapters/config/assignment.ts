import { showValue } from "../../core/problem.js";
import { isFields } from "../../core/transcript/json.js";
import { schema } from "./schema/index.js";
import { isSetting, nodesOf, notASetting, type Schema } from "./setting.js";

/** A value that some source gives to one of our settings. */
export interface Assignment {
  /** The setting's dotted key. */
  readonly key: string;
  /** What the source calls it. */
  readonly name: string;
  readonly value: unknown;
}

/** What was found in one source, weakest first, and what is wrong with it. */
export interface Findings {
  readonly assignments: readonly Assignment[];
  readonly complaints: readonly string[];
}

export const nodes = nodesOf(schema);

/** Complaints end up in logs, and a name that is not a setting may well hold a credential. */
export const shown = (name: string, value: unknown): unknown =>
  /key|secret|password|url|token$/i.test(name) ? "not shown" : value;

/** Reads an object that is shaped like the options. `prefix` is where it stands in its source. */
export function ownAssignments(given: unknown, isUnset: (value: unknown) => boolean, prefix = ""): Findings {
  const assignments: Assignment[] = [];
  const complaints: string[] = [];

  function visit(section: Schema, fields: unknown, path: string): void {
    if (isUnset(fields)) return;
    if (!isFields(fields)) {
      const place = (prefix + path).slice(0, -1) || "top level";
      complaints.push(
        `${place}: expected settings by name (${Object.keys(section).join(", ")}), got ${showValue(fields)}`,
      );
      return;
    }
    for (const [field, value] of Object.entries(fields)) {
      const key = path + field;
      const node = nodes.get(key);
      if (!node)
        complaints.push(prefix + notASetting(key, shown(field, value), [...nodes.keys()], Object.keys(section)));
      else if (!isSetting(node)) visit(node, value, `${key}.`);
      else if (!isUnset(value)) assignments.push({ key, name: prefix + key, value });
    }
  }

  visit(schema, given, "");
  return { assignments, complaints };
}

/** Another program's names for our settings, as `[theirs, ours]`. */
export type Aliases = readonly (readonly [name: string, key: string])[];

export const aliased = (aliases: Aliases, valueFor: (name: string) => unknown): Assignment[] =>
  aliases.map(([name, key]) => ({ key, name, value: valueFor(name) })).filter(({ value }) => value !== undefined);
