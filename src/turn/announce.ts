import type { Turn } from "../../core/ports/session.js";
import type { SessionContext } from "../engine/session-context.js";

/** Tells `onEvent` what happened in a turn. */
export function announce({ runtime, key }: SessionContext, { compaction, notice, warnings }: Turn<unknown>): void {
  if (compaction) runtime.emit(key, { type: "compaction", ...compaction });
  if (notice) runtime.emit(key, { type: "notice", ...notice });
  for (const warning of warnings) runtime.emit(key, { type: "warning", ...warning });
}
