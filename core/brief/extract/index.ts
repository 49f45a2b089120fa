import { PLEASANTRY, SMALL_TALK } from "../cues.js";
import type { Digest } from "../digest.js";
import type { Filtered } from "../filter.js";
import type { Speech } from "../normalize.js";
import type { BriefOptions } from "../options.js";
import { wordsOf } from "../terms.js";
import { Findings } from "./findings.js";
import { addStatements } from "./statements.js";
import { addToolUses } from "./tool-uses.js";

const isInstruction = ({ by, text }: Speech): boolean =>
  by === "user" && !PLEASANTRY.test(text) && wordsOf(text.slice(0, 500).replace(SMALL_TALK, "")).length > 0;

/** Everything that a brief could say of a transcript, as a digest with no budget. */
export function extract({ speeches, background, uses, last }: Filtered, options: BriefOptions): Digest {
  const findings = new Findings(last);
  for (const { id, by, text } of background) findings.mention(text, by === "user" ? "pasted" : by, id);
  addStatements(speeches, findings);
  addToolUses(uses, findings, options);
  return findings.toDigest(speeches.find(isInstruction)?.id);
}
