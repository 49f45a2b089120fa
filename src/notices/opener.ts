import type { Settings } from "../../adapters/config/schema/index.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { type Digest, digestOf } from "../../core/brief/index.js";
import { type Language, languageOf, RECENT_REQUESTS } from "../../core/fill/language.js";
import { withoutInstruction } from "../../core/fill/notice-text.js";
import { formatOpener } from "../../core/fill/opener.js";
import type { SessionState } from "../../core/session/state.js";
import type { Message, NumberedMessage } from "../../core/transcript/message.js";
import { countIds, startsWith, toIds } from "../../core/transcript/ranges.js";
import type { SessionContext } from "../engine/session-context.js";

/** The opener for a session as the archive holds it. */
export async function openerOf(context: SessionContext): Promise<string> {
  const { runtime, archive, key, labels } = context;
  runtime.queues.assertOpen();
  const [[info], state] = await Promise.all([archive.sessions(key.id), archive.state(key.id)]);
  if (state.headers.length === 0) throw new TidemarkError("NOT_FOUND", `Session "${key.id}" has no messages.`);
  const read = (ids: readonly number[]) => archive.messagesById(key.id, ids);
  return (await writeOpener(context, state, labels.title ?? info?.title, read)).opener;
}

/** The opener for the current branch, from its summaries and the messages since. `read` gives them as archived. */
export async function writeOpener(
  { runtime: { settings }, archive, key }: SessionContext,
  { compactions, path, headers }: SessionState,
  title: string | undefined,
  read: (ids: readonly number[]) => Promise<readonly NumberedMessage[]>,
): Promise<{ opener: string; language: Language }> {
  const compaction = compactions.findLast(({ covers }) => startsWith(path, covers));
  const nodes = await archive.summariesById(key.id, compaction?.frontier ?? []);
  const tail = await read(toIds(path, countIds(compaction?.covers ?? [])));
  const requests = toIds(path).filter((id) => headers[id - 1]?.request);
  const language = chosenLanguage(settings, await read(requests.slice(-RECENT_REQUESTS)));
  const digests = [...nodes.map(({ digest }) => digest), digestFor(settings, tail)];
  return { language, opener: formatOpener(digests, { sessionId: key.id, title, language, isArchived: true }) };
}

export const chosenLanguage = ({ notices: { language } }: Settings, messages: readonly Message[]): Language =>
  language === "auto" ? languageOf(messages.map(withoutInstruction)) : language;

export const digestFor = ({ brief, compaction }: Settings, messages: readonly NumberedMessage[]): Digest =>
  digestOf(messages.map(withoutInstruction), { ...brief, maxTokens: compaction.summaryTokens });
