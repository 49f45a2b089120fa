import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { maskSecrets } from "../../core/secrets.js";
import { throwIfAborted } from "../engine/abort.js";
import { Queues } from "../engine/queues.js";
import type { Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import { withinTime } from "../engine/within-time.js";
import type { TurnContext } from "../turn/turn-context.js";
import type { Exclusively } from "./chain-writer.js";

const FAILED = "CHECKPOINT_FAILED";

/** Apart from the sessions' queues, which a turn holds already and which refuse work once the engine is closing. */
const rootQueues = new WeakMap<Runtime, Queues>();

/**
 * Writes the prose that `cut` takes out of the view to the sink, and returns the lines that name it in the summary.
 * A failure is a warning on the turn or, if checkpoints are required, a `BLOCKED_MISSING_PREREQUISITE` error.
 */
export async function writeCheckpoint({ draft, options, warnings }: TurnContext, cut: Cut): Promise<string[]> {
  const { runtime, key, archive } = draft.context;
  const settings = runtime.settings.checkpoint;
  const { sink, required, timeoutMs } = settings;
  // A turn may try a second cut. It does not wait for a failing sink twice.
  if (!sink || warnings.some(({ code }) => code === FAILED)) return [];

  const queues = rootQueues.get(runtime) ?? new Queues();
  rootQueues.set(runtime, queues);
  try {
    const { Chain, ChainWriter, checkpointLines, SinkCalls } = await import("../on-demand.js");
    return await withinTime(["checkpoint.timeoutMs", timeoutMs], options.signal, async (signal) => {
      const chain = await Chain.open(runtime.store, key, draft.labels.parent, sink, settings);
      const exclusively: Exclusively = (work) => queues.run(nameOf(chain.root), work, signal);
      const writer = new ChainWriter(chain, new SinkCalls(chain, signal), archive, exclusively);
      return checkpointLines(await writer.write(cut.covers), cut);
    });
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
