import type { Session } from "../../../core/ports/session.js";
import { type Fields, isFields, parseJson } from "../../../core/transcript/json.js";
import { TidemarkError } from "../../tidemark-error.js";
import { letGo } from "../shared/peek.js";
import { sendFitted } from "../shared/prepare-and-send.js";
import { keepReply, resendWith } from "../shared/reply.js";
import { withOutput } from "../shared/with-output.js";
import { askingForProse } from "./asking-for-prose.js";
import { chatWire } from "./chat-wire.js";
import { messagesWire } from "./messages-wire.js";
import { errorIn, replyOf, withReply } from "./read-response.js";
import { responsesWire } from "./responses-wire.js";
import type { Wire } from "./wire.js";

type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export interface FetchOptions {
  /** What sends the requests. Default: the global `fetch`. */
  readonly fetch?: Fetch | undefined;
}

/** A request to a model, and the means to send it with another body. */
interface Call {
  readonly wire: Wire;
  readonly body: Fields;
  readonly signal: AbortSignal | undefined;
  post(body: Fields, signal: AbortSignal | undefined): Promise<Response>;
}

const WIRES = [chatWire, responsesWire, messagesWire];

/**
 * A `fetch` for the `openai` and `@anthropic-ai/sdk` clients that keeps `session`'s conversation inside the window.
 * It handles Chat Completions, Responses and Messages, and passes every other request through untouched.
 */
export function createFetch(session: Session, options: FetchOptions = {}): Fetch {
  const send: Fetch = (input, init) => (options.fetch ?? fetch)(input, init);
  return async (input, init) => {
    const call = await readCall(send, input, init);
    try {
      return (call && (await converse(session, call))) ?? (await send(input, init));
    } catch (error) {
      if (!(error instanceof TidemarkError)) throw error;
      call?.signal?.throwIfAborted();
      return refusal(error);
    }
  };
}

async function readCall(send: Fetch, input: string | URL | Request, init: RequestInit = {}): Promise<Call | undefined> {
  const request = typeof input === "object" && "method" in input ? input : undefined;
  const [path = ""] = (request?.url ?? String(input)).split(/[?#]/, 1);
  const wire = WIRES.find((wire) => path.endsWith(wire.path));
  if (!wire || (init.method ?? request?.method)?.toUpperCase() !== "POST") return undefined;
  // An upload can be read only once, and no client sends a conversation that way.
  if (init.body instanceof ReadableStream) return undefined;
  const body = parseJson(await (init.body ? new Response(init.body) : (request?.clone() ?? new Response())).text());
  if (!isFields(body)) return undefined;

  const headers = new Headers(init.headers ?? request?.headers);
  headers.delete("content-length");
  return {
    wire,
    body,
    signal: init.signal ?? request?.signal,
    post: (changed, signal) => send(input, { ...init, headers, body: JSON.stringify(changed), signal }),
  };
}

/** Undefined if the request turns out to hold no conversation. */
async function converse(session: Session, { wire, body, signal, post }: Call): Promise<Response | undefined> {
  const conversation = wire.read(body);
  if (!conversation) return undefined;
  const { format } = wire;
  const { messages, system, tools, output, maxOutputTokens } = conversation;

  const response = await sendFitted(
    session,
    messages,
    (view) => post({ ...body, [wire.field]: view }, signal),
    {
      format,
      system,
      tools: withOutput(tools, output),
      signal,
      model: typeof body.model === "string" ? body.model || undefined : undefined,
      // Local servers take -1 for "no limit".
      maxOutputTokens: typeof maxOutputTokens === "number" && maxOutputTokens > 0 ? maxOutputTokens : undefined,
      resend: resendWith(format, async (view, signal) =>
        replyOf(wire, await post({ ...askingForProse(body), [wire.field]: view }, signal)),
      ),
    },
    { errorIn: (response) => errorIn(wire, response), discard: (response) => letGo(response.body) },
  );
  return withReply(wire, response, (reply) => keepReply(session, format, messages, reply));
}

/** Clients take whatever `fetch` throws for a connection error, and retry it. An error response they show. */
const refusal = ({ code, message }: TidemarkError): Response =>
  Response.json(
    { type: "error", error: { type: "invalid_request_error", code, message: `tidemark: ${message}` } },
    { status: 400, headers: { "x-should-retry": "false" } },
  );
