import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { maskSecrets } from "../../core/secrets.js";
import { throwIfAborted } from "../engine/abort.js";
import type { TurnContext } from "../turn/turn-context.js";

const FAILED = "CHECKPOINT_FAILED";

/**
 * Writes the prose that `cut` takes out of the view to the sink, and returns the lines that name it in the summary.
 * A failure is a warning on the turn or, if checkpoints are required, a `BLOCKED_MISSING_PREREQUISITE` error.
 */
export async function writeCheckpoint(turn: TurnContext, cut: Cut): Promise<string[]> {
  const { draft, options, warnings } = turn;
  const { sink, required } = draft.context.runtime.settings.checkpoint;
  // A turn may try a second cut. It does not wait for a failing sink twice.
  if (!sink || warnings.some(({ code }) => code === FAILED)) return [];

  try {
    const { extendChain } = await import("../on-demand.js");
    return await extendChain(turn, cut, sink);
  } catch (cause) {
    throwIfAborted(options.signal);
    const reason = maskSecrets(messageOf(cause)).replace(/\.$/, "");
    if (required) throw blocked(reason, cause);
    warnings.push({
      code: FAILED,
      message: `The checkpoint was not confirmed: ${reason}. The messages are archived, and the next compaction tries again.`,
    });
    return [];
  }
}

const blocked = (reason: string, cause: unknown) =>
  new TidemarkError(
    "BLOCKED_MISSING_PREREQUISITE",
    `Nothing was compacted, because the required checkpoint was not confirmed: ${reason}.`,
    { cause },
  );
