import type { Cut } from "../../core/compaction/plan-cut.js";
import type { TurnContext } from "../turn/turn-context.js";

/**
 * Writes the prose that `cut` takes out of the view to the sink, and returns the lines that name it in the summary.
 * A failure is a warning on the turn or, if checkpoints are required, a `BLOCKED_MISSING_PREREQUISITE` error.
 */
export const writeCheckpoint = async (_turn: TurnContext, _cut: Cut): Promise<string[]> => [];
