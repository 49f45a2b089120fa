import { type Fields, isFields } from "../../core/transcript/json.js";
import { type Aliases, type Assignment, aliased, type Findings, nodes, ownAssignments } from "./assignment.js";
import { isBlank } from "./readings.js";
import { noticesSchema } from "./schema/notices.js";

const CHAT_LENGTH = "plugins.entries.chat-length.settings";

/** The keys of Hermes Agent and its plugins that mean the same here. The rest of its file is not ours to judge. */
export const HERMES_ALIASES: Aliases = [
  ["model.context_length", "contextWindow"],
  ["model.max_tokens", "maxOutputTokens"],
  ["compression.enabled", "compaction.enabled"],
  ["compression.threshold", "compaction.threshold"],
  ["lcm.context_threshold", "compaction.threshold"],
  ["compression.model_thresholds", "compaction.modelThresholds"],
  ["compression.threshold_tokens", "compaction.thresholdTokens"],
  ["compression.protect_last_n", "compaction.tailMessages"],
  ["compression.checkpoint_required", "checkpoint.required"],
  ["context.vcc.brief_max_lines", "brief.maxLines"],
  ["context.vcc.track_commands", "brief.commands"],
  ["context.vcc.max_budget_tokens", "compaction.summaryTokens"],
  [`${CHAT_LENGTH}.basis`, "notices.basis"],
  [`${CHAT_LENGTH}.language`, "notices.language"],
  [`${CHAT_LENGTH}.disabled_platforms`, "notices.disabledPlatforms"],
  ["memory.ctx_checkpoint.category", "checkpoint.category"],
  ["memory.ctx_checkpoint.chunk_chars", "checkpoint.partChars"],
  ["memory.ctx_checkpoint.sensitivity", "checkpoint.sensitivity"],
];

const SECTIONS = [
  "model",
  "compression",
  "context",
  "lcm",
  "plugins",
  "memory",
  "toolsets",
  "mcp_servers",
  "hooks",
  "agent",
  "terminal",
  "auxiliary",
  "tidemark",
];

/** One of our keys, or a slip of one. Hermes spells no key with capitals. */
const isOurs = (key: string): boolean => nodes.has(key) || /^[a-z]+[A-Z]/.test(key);

/** A file with one of Hermes' sections and none of ours, but for `tools`, which both have. */
export const isHermesConfig = (file: unknown): file is Fields =>
  isFields(file) &&
  ("_config_version" in file ||
    (SECTIONS.some((key) => key in file) && !Object.keys(file).some((key) => key !== "tools" && isOurs(key))));

/** Hermes' compaction point and settings, and over them whatever its `tidemark` section says. */
export function readHermesConfig(file: Fields): Findings {
  function valueAt(path: string): unknown {
    const value = path.split(".").reduce<unknown>((inner, key) => (isFields(inner) ? inner[key] : undefined), file);
    const isNoCap = path === "compression.threshold_tokens" && value === "0";
    return isBlank(value) || isNoCap ? undefined : value;
  }

  const levels = [1, 2].map((level) => valueAt(`${CHAT_LENGTH}.threshold_${level}`));
  const thresholds: Assignment = {
    key: "notices.thresholds",
    name: `${CHAT_LENGTH}.threshold_1 and threshold_2`,
    value: noticesSchema.thresholds.fallback.map((fallback, index) => levels[index] ?? fallback),
  };
  const own = ownAssignments(file.tidemark, isBlank, "tidemark.");
  return {
    assignments: [
      // hermes-lcm takes its threshold as it is, without Hermes' floors.
      { key: "compaction.rule", name: "compression", value: valueAt("lcm.context_threshold") ? "default" : "hermes" },
      ...aliased(HERMES_ALIASES, valueAt),
      ...(levels.some((level) => level !== undefined) ? [thresholds] : []),
      ...own.assignments,
    ],
    complaints: own.complaints,
  };
}
