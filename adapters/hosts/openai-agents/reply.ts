import type { Model, ModelRequest, StreamEvent } from "@openai/agents";
import { type Fields, isFields } from "../../../core/transcript/json.js";
import { blocksOf } from "../../formats/content.js";
import { brokenOff, type Reply } from "../shared/reply.js";

export function replyOf(response: {
  output: readonly unknown[];
  usage: unknown;
  providerData?: Fields | undefined;
}): Reply {
  const { choices, incomplete_details: details } = response.providerData ?? {};
  const finish = isFields(details) ? details.reason : blocksOf(choices)[0]?.finish_reason;
  return { messages: response.output, usage: response.usage, finish };
}

export const askWhole = async (model: Model, request: ModelRequest): Promise<Reply> =>
  replyOf(await model.getResponse(request));

/** A model may spell a streamed request differently, so only a streamed request is sure to extend one. */
export async function askStreamed(model: Model, request: ModelRequest): Promise<Reply> {
  for await (const event of model.getStreamedResponse(request)) {
    if (event.type === "response_done") return replyOf(event.response);
  }
  return brokenOff();
}

const isOpening = (event: StreamEvent): boolean =>
  event.type === "response_started" ||
  (event.type === "model" && /^response\.(?:created|queued|in_progress|failed)$|^error$/.test(event.event?.type));

/** The same events, once the model has begun to answer. A request that is refused before that rejects here. */
export async function opened(events: AsyncIterable<StreamEvent>): Promise<AsyncIterable<StreamEvent>> {
  const iterator = events[Symbol.asyncIterator]();
  const held: StreamEvent[] = [];
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    held.push(next.value);
    if (!isOpening(next.value)) break;
  }
  return (async function* () {
    try {
      yield* held;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  })();
}
