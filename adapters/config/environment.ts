import { showValue } from "../../core/problem.js";
import { type Aliases, aliased, type Findings, nodes, shown } from "./assignment.js";
import { flag } from "./codecs.js";
import { didYouMean } from "./did-you-mean.js";
import { isBlank, readingsOf } from "./readings.js";
import { isSetting } from "./setting.js";

export type Environment = Readonly<Record<string, string | undefined>>;

/** `notices.disabledPlatforms` is `TIDEMARK_NOTICES_DISABLED_PLATFORMS`. */
const variableFor = (key: string): string =>
  `TIDEMARK_${key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replaceAll(".", "_")
    .toUpperCase()}`;

const OWN: Aliases = [...nodes].filter(([, node]) => isSetting(node)).map(([key]) => [variableFor(key), key]);

/** These belong to the command line. */
const NOT_SETTINGS = ["TIDEMARK_DB", "TIDEMARK_CONFIG"];

/** The variables of hermes-lcm that mean the same here. */
export const LCM_ALIASES: Aliases = [
  ["LCM_CONTEXT_THRESHOLD", "compaction.threshold"],
  ["LCM_FRESH_TAIL_COUNT", "compaction.tailMessages"],
  ["LCM_FRESH_TAIL_MAX_TOKENS", "compaction.tailTokens"],
  ["LCM_LEAF_CHUNK_TOKENS", "graph.leafTokens"],
  ["LCM_CONDENSATION_FANIN", "graph.fanIn"],
  ["LCM_INCREMENTAL_MAX_DEPTH", "graph.maxDepth"],
  ["LCM_LARGE_OUTPUT_EXTERNALIZATION_ENABLED", "largePayloads.enabled"],
  ["LCM_LARGE_OUTPUT_EXTERNALIZATION_THRESHOLD_CHARS", "largePayloads.thresholdChars"],
  ["LCM_SUMMARY_TIMEOUT_MS", "ladder.timeoutMs"],
  ["LCM_SUMMARY_CIRCUIT_BREAKER_FAILURE_THRESHOLD", "ladder.breakerFailures"],
  ["LCM_IGNORE_SESSION_PATTERNS", "ignoreSessions"],
  ["LCM_STATELESS_SESSION_PATTERNS", "readOnlySessions"],
  ["LCM_IGNORE_MESSAGE_PATTERNS", "ignoreMessages"],
];

export function readEnvironment(env: Environment): Findings {
  const textOf = (name: string) => (isBlank(env[name]) ? undefined : env[name]);
  const known = [...OWN.map(([name]) => name), ...NOT_SETTINGS];
  const unknown = Object.keys(env).filter((name) => name.startsWith("TIDEMARK_") && !known.includes(name));
  const complaints = unknown.map((name) => {
    const value = showValue(shown(name, env[name]));
    return `${name} (${value}) is not a setting${didYouMean(name, known)}; allowed: TIDEMARK_ and a setting's key, as in TIDEMARK_NOTICES_LANGUAGE`;
  });
  const lcm = readLcm(textOf);
  return { assignments: [...lcm.assignments, ...aliased(OWN, textOf)], complaints: [...lcm.complaints, ...complaints] };
}

function readLcm(textOf: (name: string) => string | undefined): Findings {
  // There, a tail of 0 tokens is one without a cap, and the threshold knows none of Hermes' floors.
  const plain = aliased(LCM_ALIASES, textOf).filter(
    ({ key, value }) => key !== "compaction.tailTokens" || value !== "0",
  );
  const rule = aliased([["LCM_CONTEXT_THRESHOLD", "compaction.rule"]], (name) => textOf(name) && "default");

  const enabled = textOf("LCM_SENSITIVE_PATTERNS_ENABLED");
  const redacts = readingsOf(enabled).find(flag.is);
  const kinds = (name: string) => textOf(name) ?? "api_key, bearer_token, password_assignment, private_key";
  const redaction = redacts ? aliased([["LCM_SENSITIVE_PATTERNS", "redact"]], kinds) : [];
  const isUnclear = enabled !== undefined && redacts === undefined;
  return {
    assignments: [...plain, ...rule, ...redaction],
    complaints: isUnclear ? [`LCM_SENSITIVE_PATTERNS_ENABLED: expected ${flag.name}, got ${showValue(enabled)}`] : [],
  };
}
