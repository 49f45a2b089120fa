import type { RecordedSession } from "../../adapters/formats/recorded/recording.js";
import type { SessionContext } from "../engine/session-context.js";
import { admit } from "../turn/admit.js";
import { type Draft, inDraft } from "../turn/draft.js";
import { readInput } from "../turn/input.js";
import { restoreSession } from "./restore-session.js";

/** A long session is written in steps, to show progress: at most this many, and of at least this many messages. */
const MOST_STEPS = 10;
const LEAST_STEP = 2_000;

/** Archives what is new in a recorded session, and returns how many messages that is. */
export async function importSession(
  context: SessionContext,
  recorded: RecordedSession,
  isDryRun: boolean,
  onStep: (done: number) => void,
): Promise<number> {
  const { archived, messages, timestamps } = recorded;
  if (archived) return addedBy(context, isDryRun, (draft) => restoreSession(draft, archived));

  const format = context.runtime.formats.get(recorded.format);
  const step = isDryRun ? Infinity : Math.max(LEAST_STEP, Math.ceil(messages.length / MOST_STEPS));
  // Steps start past what is stored, since a shorter history would be taken for a rewind.
  let done = (await context.archive.state(context.key.id)).headers.length;
  let added = 0;
  do {
    done = Math.min(messages.length, done + step);
    const input = readInput(context, messages.slice(0, done), format);
    added += await addedBy(context, isDryRun, (draft) => admit(draft, input, timestamps));
    onStep(done);
  } while (done < messages.length);
  return added;
}

/** A change that adds no message is dropped: an old copy of a file must not rewind a session that has gone on. */
const addedBy = (context: SessionContext, isDryRun: boolean, change: (draft: Draft) => void): Promise<number> =>
  inDraft(context, async (draft) => {
    const [before, takeBack] = [draft.state.headers.length, draft.savepoint()];
    change(draft);
    const added = draft.state.headers.length - before;
    if (isDryRun || added === 0) takeBack();
    return added;
  });
