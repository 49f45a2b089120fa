// For hosts that keep their own state: synchronous functions on plain data, with no engine and no store.
import * as O from "fp-ts/Option";
import { type Usage, readUsage as usageOf } from "../../core/fill/usage.js";

export type { BriefReport, ToolRule } from "../../core/brief/index.js";
export { compactionPoint } from "../../core/fill/compaction-point.js";
export { estimateTokens } from "../../core/fill/estimate-tokens.js";
export { type Fired as FiredNotice, type NoticeInput, stepNotices } from "../../core/fill/notice-level.js";
export { noticeText } from "../../core/fill/notice-text.js";
export { type BriefOptions, brief } from "../brief.js";
export type { Usage };

/** One request's size from any provider's usage object, or undefined if it holds none. */
export const readUsage = (usage: unknown): Usage | undefined => O.toUndefined(usageOf(usage));
