import type { Source } from "../../adapters/backfill/find-sources.js";
import type { RecordedSession, Recording } from "../../adapters/formats/recorded/recording.js";
import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import { sumOf } from "../../core/sum-of.js";

/** Sources that have all been read once and found sound. */
export interface ImportPlan {
  readonly sources: readonly Source[];
  /** Why each file that was met in a folder and holds no readable conversation was passed over. */
  readonly passedOver: readonly string[];
  readonly messages: number;
  /** Those of the sources that are tidemark's own exports. */
  readonly exports: readonly Source[];
  /** The id for the one session, in place of its own. */
  readonly sessionId: string | undefined;
}

export const sizeOf = ({ archived, messages }: RecordedSession): number => (archived?.rows ?? messages).length;

/** Reads every source before anything is written, so that bad input changes nothing. */
export async function planImport(
  given: readonly Source[],
  sessionId: string | undefined,
  onRead: (done: number) => void = () => {},
): Promise<ImportPlan> {
  const sources: Source[] = [];
  const exports: Source[] = [];
  const passedOver: string[] = [];
  let [sessions, messages] = [0, 0];

  for (const [index, source] of given.entries()) {
    onRead(index);
    const recording = await source.read().catch((error) => {
      if (!source.isFound) throw error;
      passedOver.push(messageOf(error));
    });
    if (!recording) continue;
    if (!sessionId && !source.id && recording.sessions.some(({ id }) => !id)) {
      throw new TidemarkError(
        "INVALID_OPTION",
        `${source.name}: the conversation has no id; give it one with --session.`,
      );
    }
    sessions += recording.sessions.length;
    messages += sumOf(recording.sessions, sizeOf);
    // Many sources are read again one by one, so that only one is in memory at a time.
    const isKept = given.length === 1;
    const planned = { ...source, read: isKept ? keeping(recording) : source.read };
    sources.push(planned);
    if (recording.sessions.some(({ archived }) => archived)) exports.push(planned);
  }

  if (sources.length === 0) {
    const hint = passedOver[0]
      ? `The first file that was tried: ${passedOver[0]}`
      : "Expected .jsonl, .json or .db files.";
    throw new TidemarkError("NO_CONVERSATION", `No conversation was found. ${hint}`);
  }
  if (sessionId && sessions > 1) {
    throw new TidemarkError("INVALID_OPTION", `A session id was given, but there are ${sessions} conversations.`);
  }
  return { sources, exports, passedOver, messages, sessionId };
}

const keeping = (recording: Recording) => async () => recording;
