import { checkpointLines } from "../../core/checkpoint/progress.js";
import type { Cut } from "../../core/compaction/plan-cut.js";
import { Queues } from "../engine/queues.js";
import type { Runtime } from "../engine/runtime.js";
import { nameOf } from "../engine/session-cache.js";
import { withinTime } from "../engine/within-time.js";
import type { TurnContext } from "../turn/turn-context.js";
import { Chain } from "./chain.js";
import { ChainWriter, type Exclusively } from "./chain-writer.js";
import { SinkCalls } from "./sink-calls.js";

type Sink = NonNullable<Runtime["settings"]["checkpoint"]["sink"]>;

/** Apart from the sessions' queues, which a turn holds already and which refuse work once the engine is closing. */
const rootQueues = new WeakMap<Runtime, Queues>();

/** Adds what `cut` covers to the session's chain within the time limit, and returns the lines that name it. */
export function extendChain({ draft, options }: TurnContext, cut: Cut, sink: Sink): Promise<string[]> {
  const { runtime, key, archive } = draft.context;
  const settings = runtime.settings.checkpoint;
  const queues = rootQueues.get(runtime) ?? new Queues();
  rootQueues.set(runtime, queues);
  return withinTime(["checkpoint.timeoutMs", settings.timeoutMs], options.signal, async (signal) => {
    const chain = await Chain.open(runtime.store, key, draft.labels.parent, sink, settings);
    const exclusively: Exclusively = (work) => queues.run(nameOf(chain.root), work, signal);
    const writer = new ChainWriter(chain, new SinkCalls(chain, signal), archive, exclusively);
    return checkpointLines(await writer.write(cut.covers), cut);
  });
}
