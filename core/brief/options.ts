import { isFields } from "../transcript/json.js";

/** What one of the host's own tools does, where the shape of its arguments does not tell. */
export interface ToolRule {
  readonly does: "read" | "change" | "run" | "ignore";
  /** The argument that holds the path or the command. Default: the first one that is text. */
  readonly argument?: string | undefined;
}

export interface BriefOptions {
  readonly maxTokens: number;
  readonly maxLines?: number | undefined;
  /** A topic whose lines are preferred. */
  readonly focus?: string | undefined;
  /** Shell commands, by their first words, whose runs are kept in a ledger. */
  readonly commands?: readonly string[] | undefined;
  /** Rules by tool name. */
  readonly tools?: Readonly<Record<string, ToolRule>> | undefined;
}

export const DEFAULT_MAX_LINES = 120;

export const TOOL_RULE_SHAPE = '{ does: "read", "change", "run" or "ignore", argument?: a name }';

export const isToolRule = (value: unknown): value is ToolRule =>
  isFields(value) &&
  ["read", "change", "run", "ignore"].some((does) => does === value.does) &&
  (value.argument === undefined || typeof value.argument === "string") &&
  Object.keys(value).every((key) => key === "does" || key === "argument");
