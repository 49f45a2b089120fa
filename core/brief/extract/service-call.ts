import { maskSecrets } from "../../secrets.js";
import { isFields, parseJson } from "../../transcript/json.js";
import type { Kind } from "../digest.js";
import { quote, snippet } from "../text.js";
import type { Findings } from "./findings.js";
import { addError, errorLine, hasFailedToChange, type Seen, unwrap } from "./outcome.js";
import { showJson } from "./show-json.js";

const WEIGHT = { deed: 180, record: 35, attempt: 25, report: 14 };
const RECORD_CHARS = 800;
/** A small budget shows less of each call: this many characters of arguments, and of result, for each of its tokens. */
const CHARS_PER_TOKEN = 0.4;
const MOST_JSON_CHARS = 100_000;
const FIELD_NAME = /\b[A-Za-z_]{1,40}: |\([\w, ]{1,300}\) ×/g;
/** A tool with such a word in its name changes something, and must not be called again by mistake. */
const DEED =
  /(?:^|[^a-z])(?:re|un)?(?:create|update|change|delete|remove|add|set|send|post|book|cancel|modify|refund|return|exchange|transfer|submit|pay|schedule|move|rename|replace)(?![a-z])/;
/** The same goes for any tool that is given such a method or statement. */
const DEED_ARGUMENT =
  /^(?:POST|PUT|PATCH|DELETE)$|^\s{0,8}(?:(?:insert into|delete from|update \S{1,80} set|(?:drop|alter|create|truncate) table) )/i;

/** A call that is not about files or commands: an order looked up, a ticket filed. What it returned may be known from nowhere else. */
export function addServiceCall(use: Seen, findings: Findings, maxTokens: number): void {
  const { name, input, result, output } = use;
  if (!result || input.skill) return;
  const { id } = result;
  const add = (kind: Kind, text: string, weight: number) => findings.add({ id, kind, by: "tool", text, weight });
  const isDeed =
    DEED.test(name.replace(/[A-Z]/g, "_$&").toLowerCase()) ||
    Object.values(input).some((value) => typeof value === "string" && DEED_ARGUMENT.test(value));
  const within = (chars: number) => Math.min(chars, Math.max(80, Math.floor(maxTokens * CHARS_PER_TOKEN)));
  const tool = snippet(name, 80);
  const shownInput = showJson(input, 2_000);
  const call = `${tool}(${snippet(shownInput, within(isDeed ? 320 : 160))})`;
  const [field = "", first = ""] = Object.entries(input)[0] ?? [];
  const target = showJson({ [field]: first }, 200);
  const subject = findings.settle(`call ${name} ${target}`, id);
  const values = shownInput.replace(FIELD_NAME, "");
  // Of many records that were looked through, the one that matters is named again.
  const relevance = findings.isTalkedOf(values) ? 3 : findings.isNew(`tool ${name}`) ? 1 : 0.3;
  findings.mention(values, "argument", id);
  if (isDeed ? hasFailedToChange(use) : use.failed) {
    // The talk around a failed attempt may be kept, and would read as if it had come true.
    if (!isDeed || !findings.isSettled(subject, id)) addError(use, call, [subject], findings);
    else add("turn", `${tool} failed and was tried again: ${quote(errorLine(output), 120)}`, WEIGHT.attempt);
    return;
  }

  const data = result.text.length <= MOST_JSON_CHARS && /^\s*[[{]/.test(output) ? parseJson(result.text) : undefined;
  // What only repeats the call is left out.
  const news = isFields(data)
    ? Object.fromEntries(Object.entries(data).filter(([key, value]) => value !== input[key]))
    : data;
  const text = data === undefined ? maskSecrets(unwrap(output)) : showJson(news, RECORD_CHARS * 2);
  findings.mention(text.replace(FIELD_NAME, ""), data === undefined ? "output" : "body", id);
  const shown = (chars: number) => `${call} → ${quote(text, within(chars))}`;
  const share = relevance * Math.min(1, 0.2 + text.length / 100);
  if (isDeed) add("done", shown(240), WEIGHT.deed);
  else if (data !== undefined) add("turn", shown(RECORD_CHARS), WEIGHT.record * share);
  else if (text) add("turn", shown(240), WEIGHT.report * share);
}
