import type { Source } from "../../../core/recall/evidence/verified-span.js";
import { searchableText, withoutRecall } from "../../../core/recall/searchable-text.js";
import { partsOf, textOf } from "../../../core/transcript/message.js";
import type { Archive } from "../../archive/archive.js";
import type { StoredMessage } from "../../archive/stored-message.js";

/** How many messages a result may come after its call. */
const MOST_STEPS = 100;

/** A message as evidence. What the recall tools were asked or answered is none, or a model could cite its own claims. */
export async function loadSource(archive: Archive, sessionId: string, message: StoredMessage): Promise<Source> {
  const tools = await toolsAnsweredBy(archive, sessionId, message);
  const { id, role, at, source: platform } = message;
  const original = searchableText(withoutRecall(message, (callId) => tools.get(callId)));
  return { sessionId, id, role, at, platform, text: textOf(message), original };
}

async function toolsAnsweredBy(
  archive: Archive,
  sessionId: string,
  message: StoredMessage,
): Promise<Map<string, string>> {
  const tools = new Map(partsOf(message, "call").map(({ id, name }) => [id, name]));
  const isKnown = () => partsOf(message, "result").every(({ id }) => tools.has(id));
  if (isKnown()) return tools;
  const { headers } = await archive.state(sessionId);
  let id = message.id;
  for (let step = 0; step < MOST_STEPS && id > 0 && !isKnown(); step++) {
    id = headers[id - 1]?.parent ?? 0;
    for (const earlier of headers[id - 1]?.calls ? await archive.messages(sessionId, id) : []) {
      for (const call of partsOf(earlier, "call")) if (!tools.has(call.id)) tools.set(call.id, call.name);
    }
  }
  return tools;
}
