import type { EngineEvent, Turn } from "../../core/ports/session.js";
import type { SessionContext } from "../engine/session-context.js";

/** Tells `onEvent` what happened in a turn. */
export function announce({ runtime, key }: SessionContext, { compaction, notice, warnings }: Turn<unknown>): void {
  const from = { sessionId: key.id, owner: key.owner || undefined };
  const events: (EngineEvent | undefined)[] = [
    compaction && { type: "compaction", ...from, ...compaction },
    notice && { type: "notice", ...from, ...notice },
    ...warnings.map((warning) => ({ type: "warning" as const, ...from, ...warning })),
  ];
  for (const event of events) if (event) runtime.emit(event);
}
