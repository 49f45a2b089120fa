import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { chat } from "./chat.mjs";
import { messages } from "./messages.mjs";
import { responses } from "./responses.mjs";
import { canonical, digest, Rejection, tokensOf } from "./rules.mjs";
import { ANSWER, asksForSummary, loopReply, summaryReply, TASK, workTool } from "./script.mjs";

export { ANSWER, FACT, inspect, SUMMARY_MARK, TASK, workTool } from "./script.mjs";

const DEFAULTS = {
  window: 16_000,
  steps: 200,
  /** Whether user and assistant must take turns, and a user may not speak right after a tool. */
  alternation: true,
  /** The names under which the host offers the script's tool, and the tool to recall with. */
  workToolName: workTool.name,
  recallToolName: undefined,
};

/**
 * Starts a provider on loopback that speaks Chat Completions, Responses and Messages, refuses what real ones refuse,
 * and plays one scripted loop. `report()`, or GET /report, says how it went.
 */
export async function startProvider(options = {}) {
  const settings = { ...DEFAULTS, ...options };
  const stored = new Map();
  const prefixes = new Set();
  const tally = { requests: 0, turns: 0, summaries: 0, withoutTask: 0, rejected: [], recalled: false };
  const tokens = { input: 0, reused: 0, largest: 0, summaryInput: 0, summaryReused: 0 };
  const report = () => ({ ...tally, ...tokens, reuse: tokens.reused / tokens.input });

  /** How many tokens of the request repeat the start of an earlier one, entry by entry. */
  function cachedTokens(pieces) {
    let [prefix, cached] = ["", 0];
    for (const piece of pieces) {
      prefix = digest(prefix + canonical(piece));
      if (prefixes.has(prefix)) cached += tokensOf(piece);
      prefixes.add(prefix);
    }
    return cached;
  }

  function answer(wire, body) {
    const request = wire.read(body, { ...settings, stored });
    const pieces = [request.head, ...request.entries];
    const prompt = pieces.reduce((sum, piece) => sum + tokensOf(piece), 0);
    if (prompt + request.maxOutput > settings.window) throw wire.overflow(prompt, request.maxOutput, settings.window);

    const cached = cachedTokens(pieces);
    tokens.input += prompt;
    tokens.reused += cached;
    tokens.largest = Math.max(tokens.largest, prompt);
    const isSummary = asksForSummary(request);
    const reply = isSummary ? summaryReply : loopReply(++tally.turns, request, settings);
    if (isSummary) {
      tally.summaries++;
      tokens.summaryInput += prompt;
      tokens.summaryReused += cached;
    }
    const hasTask = request.entries.some(({ role, text }) => role === "user" && text.includes(TASK));
    if (request.tools.length > 0 && !hasTask) tally.withoutTask++;
    if (reply.text === ANSWER) tally.recalled = true;
    const usage = { prompt, cached, output: tokensOf(reply) };
    return wire.reply(reply, { id: tally.requests, body, usage, request, stored });
  }

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (pathname === "/report") return sendJson(response, 200, report());
    const wire = request.method === "POST" && [chat, responses, messages].find(({ path }) => pathname.endsWith(path));
    if (!wire) return sendJson(response, 404, { error: { message: `Nothing is served at ${pathname}.` } });
    tally.requests++;
    let body;
    try {
      body = await json(request);
      const reply = answer(wire, body);
      return body.stream ? sendEvents(response, wire.events(reply, body)) : sendJson(response, 200, reply);
    } catch (error) {
      const rejection = error instanceof Rejection ? error : new Rejection("malformed", error.message);
      tally.rejected.push({ rule: rejection.rule, message: rejection.message });
      const isLate = rejection.rule === "overflow" && body.stream && wire.lateOverflow;
      return isLate
        ? sendEvents(response, wire.lateOverflow(rejection, body))
        : sendJson(response, 400, wire.error(rejection));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    /** The base URL for Anthropic's client. OpenAI's wants `/v1` after it. */
    url: `http://127.0.0.1:${server.address().port}`,
    report,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function sendJson(response, status, body) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function sendEvents(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`);
  }
  response.end();
}
