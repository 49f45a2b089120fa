import { pipedSource, type Source } from "../../adapters/backfill/find-sources.js";
import { readBytesSource, readFileSource } from "../../adapters/backfill/read-source.js";
import type { RecordedSession, Recording } from "../../adapters/formats/recorded/recording.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { usageError } from "./command.js";
import type { Terminal } from "./terminal.js";
import { asArgument, skippedLine, someOf } from "./wording.js";

const STANDARD_INPUT = "standard input";

/** What `-` stands for. */
export const standardInput = ({ host }: Terminal): Source =>
  pipedSource(STANDARD_INPUT, async () => readBytesSource(STANDARD_INPUT, await host.readInput()));

/** The one conversation in a file, or the one that `choice` names: by its id or, if it has none, its place from 1. */
export async function readConversation(
  path: string,
  choice: string | undefined,
  terminal: Terminal,
): Promise<Omit<Recording, "sessions"> & { readonly recorded: RecordedSession }> {
  const { kind, sessions, skipped } = await (path === "-" ? standardInput(terminal).read() : readFileSource(path));
  if (sessions.length === 0) throw new TidemarkError("NO_CONVERSATION", `${path}: It holds no messages.`);
  const names = sessions.map(({ id }, index) => id ?? String(index + 1));
  const recorded = sessions[choice === undefined && sessions.length === 1 ? 0 : names.indexOf(choice ?? "")];
  if (!recorded) throw usageError(`${path}: choose a conversation with --session: ${someOf(names.map(asArgument))}.`);
  for (const each of skipped) terminal.note(skippedLine(each));
  return { kind, skipped, recorded };
}
