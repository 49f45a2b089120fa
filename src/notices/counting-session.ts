import { TidemarkError } from "../../adapters/tidemark-error.js";
import { withUsage } from "../../core/fill/tally.js";
import type { Session } from "../../core/ports/session.js";
import { observedUsage } from "../engine/observed-usage.js";
import type { SessionContext } from "../engine/session-context.js";
import { countTurn } from "./count-turn.js";
import { changeTally } from "./tally-store.js";

const needsArchive = (method: string) => async (): Promise<never> => {
  throw new TidemarkError(
    "NO_ARCHIVE",
    `${method} needs the archive, and this engine was created with archive: false.`,
  );
};

/** A session for `archive: false`: it measures and gives notices, and stores counts alone. */
export const createCountingSession = (context: SessionContext): Session => ({
  id: context.key.id,
  prepare: (messages, options) => countTurn(context, messages, options),

  async observe(usage) {
    const counts = observedUsage(usage);
    if (counts) await changeTally(context, (tally) => ({ tally: withUsage(tally, counts.prompt, counts.reply) }));
  },

  // Hosts record every reply, and must work the same with no archive to record it in.
  record: async () => context.runtime.queues.assertOpen(),
  compact: needsArchive("compact"),
  search: needsArchive("search"),
  read: needsArchive("read"),
  pin: needsArchive("pin"),
  unpin: needsArchive("unpin"),
  opener: needsArchive("opener"),
  checkpoints: needsArchive("checkpoints"),
  async *export() {
    yield await needsArchive("export")();
  },
  tools: [],
});
