import * as t from "io-ts";
import type { CheckpointSink } from "../../core/ports/checkpoint.js";
import { showValue } from "../../core/problem.js";
import { hashText } from "../../core/transcript/fingerprint.js";
import { isFields, parseJson } from "../../core/transcript/json.js";
import { pause } from "../pause.js";
import { TidemarkError } from "../tidemark-error.js";

/** The one method that the sink needs of the MCP SDK's `Client`. */
export interface McpClient {
  callTool(
    call: { name: string; arguments: Record<string, unknown> },
    resultSchema: undefined,
    options: { signal: AbortSignal },
  ): Promise<unknown>;
}

interface Reply {
  readonly tool: string;
  readonly text: string;
  readonly isError: boolean;
}

const MAX_BYTES = 51_200;
/** The pause after a rate-limited write doubles up to the longest, which repeats until the checkpoint's time is up. */
const FIRST_PAUSE_MS = 2_000;
const LONGEST_PAUSE_MS = 8_000;

/** The title comes first and may hold a UUID too, so only the closing bracket counts. */
const STORED_ID = /\(id: ([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:, category: [^\n]*)?\)\s*$/i;
const STAGED_HASH = /^STAGED.*?^\s*payload_hash: ([\da-f]{64})\b/ms;

const result = t.type({ content: t.array(t.partial({ text: t.string })) });
const previews = t.array(t.type({ id: t.string, title: t.string }));
const block = t.type({ content: t.string });

/** ctx cannot look up a title, and its search is ranked. A tag made from the title finds exactly one block. */
const tagOf = (title: string): string => `tidemark-${hashText(title)}`;

/** Writes checkpoints to a ctx server through a connected MCP client, which stays yours to close. */
export function ctxSink(client: McpClient): CheckpointSink {
  if (typeof client?.callTool !== "function") {
    throw new TidemarkError("INVALID_OPTION", `ctxSink: expected an MCP client, got ${showValue(client)}.`);
  }

  async function call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<Reply> {
    // The SDK never removes its abort listener, so each request gets a signal of its own.
    const options = { signal: AbortSignal.any([signal]) };
    const reply = await client.callTool({ name: tool, arguments: input }, undefined, options);
    const text = result.is(reply) ? reply.content.map((item) => item.text ?? "").join("") : "";
    return { tool, text, isError: isFields(reply) && reply.isError === true };
  }

  async function store(input: Record<string, unknown>, signal: AbortSignal): Promise<Reply> {
    for (let tries = 0; ; tries++) {
      const reply = await call("store", input, signal);
      if (!(reply.isError && reply.text.startsWith("Rate limit exceeded"))) return reply;
      await pause(Math.min(FIRST_PAUSE_MS * 2 ** tries, LONGEST_PAUSE_MS), signal);
    }
  }

  return {
    name: "ctx",
    maxBytes: MAX_BYTES,

    async put({ kind, title, content, category, sensitivity }, signal) {
      const tags = [`checkpoint-${kind}`, tagOf(title)];
      const stored = await store({ category, title, content, tags, sensitivity, type: "checkpoint" }, signal);
      const hash = STAGED_HASH.exec(stored.text)?.[1];
      const reply = hash ? await call("confirm", { payload_hash: hash }, signal) : stored;
      return (reply.isError ? undefined : STORED_ID.exec(reply.text)?.[1]) ?? refuse(reply);
    },

    async get(id, signal) {
      const reply = await call("get", { id }, signal);
      return reply.isError && reply.text.includes("block not found") ? undefined : decode(block, reply).content;
    },

    async find({ title, category }, signal) {
      const reply = await call("search", { category, tags: [tagOf(title)], limit: 50 }, signal);
      return decode(previews, reply).find((preview) => preview.title === title)?.id;
    },
  };
}

function decode<Value>(codec: t.Type<Value>, reply: Reply): Value {
  const value = reply.isError ? undefined : parseJson(reply.text);
  return codec.is(value) ? value : refuse(reply);
}

function refuse({ tool, text }: Reply): never {
  throw new Error(`ctx answered "${tool}" with ${JSON.stringify(text.slice(0, 200))}`);
}
