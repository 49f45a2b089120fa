import { createParser } from "eventsource-parser";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { peek } from "../shared/peek.js";
import type { Reply } from "../shared/reply.js";
import { END, type Wire } from "./wire.js";

const isStream = ({ headers }: Response): boolean => /text\/event-stream/i.test(headers.get("content-type") ?? "");

function fieldsOf(json: string): Fields {
  const value = parseJson(json);
  return isFields(value) ? value : {};
}

/** What the provider said in refusing a request, if it did. The response stays unread. */
export async function errorIn(wire: Wire, response: Response): Promise<unknown> {
  if (!response.ok) {
    const text = await response.clone().text();
    return { status: response.status, error: parseJson(text) ?? text, responseBody: text };
  }
  const copy = wire.isOpening && isStream(response) && response.clone().body;
  if (!copy) return undefined;
  const events = copy.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  const first = await peek(events, ({ data }) => !wire.isOpening?.(fieldsOf(data)));
  const event = fieldsOf(first?.data ?? "");
  return event.type === "error" || event.type === "response.failed" ? event : undefined;
}

/**
 * The same response, byte for byte. Its reply goes to `take` before the reader has all of it, so that the
 * host's next request never overtakes it. A stream that breaks off or is cancelled gives no reply.
 */
export async function withReply(
  wire: Wire,
  response: Response,
  take: (reply: Reply) => Promise<void> | void,
): Promise<Response> {
  if (!response.ok || !response.body) return response;
  if (!isStream(response)) {
    await take(wire.reply(fieldsOf(await response.clone().text())));
    return response;
  }

  const [add, decoder] = [wire.assemble(), new TextDecoder()];
  let reply: Reply | undefined;
  let taken: Promise<void> | undefined;
  const parser = createParser({
    onEvent({ data }) {
      reply ??= add(data === "[DONE]" ? END : fieldsOf(data));
    },
  });
  const settle = () => {
    if (reply) taken ??= Promise.resolve(take(reply));
    return taken;
  };
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    async transform(chunk, controller) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      await settle();
      controller.enqueue(chunk);
    },
    flush() {
      // The last event may lack its blank line.
      parser.feed("\n\n");
      reply ??= add(END);
      return settle();
    },
  });
  return Object.defineProperty(new Response(response.body.pipeThrough(watcher), response), "url", {
    value: response.url,
  });
}

/** Reads a response to its end. Throws the provider's words unless it holds a whole reply. */
export async function replyOf(wire: Wire, response: Response): Promise<Reply> {
  const replies: Reply[] = [];
  const text = await (await withReply(wire, response, (reply) => void replies.push(reply))).text();
  if (replies[0]) return replies[0];
  throw new Error(`The provider gave no reply (status ${response.status}): ${text.slice(-300)}`);
}
