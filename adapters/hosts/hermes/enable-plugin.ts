import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, type Node, type Pair, parseDocument } from "yaml";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";

export const PLUGIN_NAME = "tidemark";

const BY_HAND = `Set context.engine to ${PLUGIN_NAME} and add ${PLUGIN_NAME} to plugins.enabled yourself.`;

/**
 * A Hermes config.yaml with the plugin enabled and chosen as the context engine. The text is spliced, not written
 * anew, so that comments, layout and the spelling of every other value stay.
 */
export function enablePlugin(text: string, file: string): { text: string; before: Fields } {
  const before = read(text, file);
  const { engine } = sectionOf(before, "context");
  const enabled = sectionOf(before, "plugins").enabled ?? [];
  if (!Array.isArray(enabled)) throw refusal(file, "plugins.enabled is not a list");

  let edited = text;
  if (engine !== PLUGIN_NAME) edited = set(edited, file, "context", "engine", PLUGIN_NAME);
  if (!enabled.includes(PLUGIN_NAME)) edited = set(edited, file, "plugins", "enabled", [...enabled, PLUGIN_NAME]);
  return { text: edited, before };
}

export const sectionOf = (config: Fields, name: string): Fields => (isFields(config[name]) ? config[name] : {});

const refusal = (file: string, reason: string) =>
  new TidemarkError("UNREADABLE_FILE", `${file} was left as it is: ${reason}. ${BY_HAND}`);

/** PyYAML, which Hermes reads with, lets the last of two equal keys win. */
const parse = (text: string) => parseDocument(text, { uniqueKeys: false, merge: true });

function read(text: string, file: string): Fields {
  const document = parse(text);
  const [error] = document.errors;
  if (error) throw refusal(file, error.message.replace(/:?\n[\s\S]*/, ""));
  const config = document.toJS() ?? {};
  if (!isFields(config)) throw refusal(file, "it holds no settings");
  return config;
}

function set(text: string, file: string, section: string, key: string, value: string | unknown[]): string {
  const config = read(text, file);
  const values = { ...sectionOf(config, section), [key]: value };
  const edited = splice(text, section, key, values);
  const result = parse(edited);
  if (result.errors.length === 0 && isDeepStrictEqual(result.toJS(), { ...config, [section]: values })) return edited;
  throw refusal(file, `${section}.${key} cannot be changed without touching other settings`);
}

function splice(text: string, section: string, key: string, values: Fields): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const value = values[key];
  const flow = (each: unknown) => (typeof each === "string" ? each : JSON.stringify(each));
  const indentOf = (at: number) => " ".repeat(at - text.lastIndexOf("\n", at - 1) - 1);
  const addLine = (after: number, line: string) => {
    const end = after + text.slice(after - 1).search(/\r?\n|$/) - 1;
    return text.slice(0, end) + newline + line + text.slice(end);
  };
  const replace = ({ key: name, value: old }: Entry, each: unknown) => {
    const [start, end] = isEmpty(old) ? [name.range?.[1] ?? 0, text.indexOf(":", name.range?.[1]) + 1] : rangeOf(old);
    return text.slice(0, start) + (isEmpty(old) ? ": " : "") + flow(each) + text.slice(end);
  };

  const outer = entryOf(parse(text).contents, section);
  if (!outer) {
    const gap = text === "" || text.endsWith("\n") ? "" : newline;
    return `${text}${gap}${section}:${newline}  ${key}: ${flow(value)}${newline}`;
  }
  if (isEmpty(outer.value)) return addLine(rangeOf(outer.key)[1], `  ${key}: ${flow(value)}`);
  if (!isMap(outer.value) || outer.value.flow) return replace(outer, values);
  const inner = entryOf(outer.value, key);
  if (!inner) return addLine(rangeOf(outer.key)[1], `${indentOf(rangeOf(outer.value)[0])}${key}: ${flow(value)}`);
  if (!isSeq(inner.value) || inner.value.flow) return replace(inner, value);
  return addLine(rangeOf(inner.value.items.at(-1))[1], `${indentOf(rangeOf(inner.value)[0])}- ${PLUGIN_NAME}`);
}

type Entry = Pair<Node, unknown>;

const entryOf = (map: unknown, key: string): Entry | undefined =>
  isMap<Node, unknown>(map) ? map.items.findLast((item) => isScalar(item.key) && item.key.value === key) : undefined;

const rangeOf = (node: unknown): readonly [number, number, number] => (isNode(node) && node.range) || [0, 0, 0];

const isEmpty = (node: unknown): boolean => rangeOf(node)[0] === rangeOf(node)[1];
