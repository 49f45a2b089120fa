import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Environment } from "../../../adapters/config/environment.js";
import { loadConfig } from "../../../adapters/config/load-config.js";
import { type Call, Conversation } from "../../../adapters/hosts/hermes/conversation.js";
import { hermesChat } from "../../../adapters/hosts/hermes/format.js";
import type { Ask, Handle } from "../../../adapters/hosts/hermes/serve-lines.js";
import { TidemarkError } from "../../../adapters/tidemark-error.js";
import { compactionPoint } from "../../../core/fill/compaction-point.js";
import type { ModelReply } from "../../../core/ports/models.js";
import type { EngineEvent } from "../../../core/ports/session.js";
import { showValue } from "../../../core/problem.js";
import { defaultToolNames, toolNames } from "../../../core/recall/tool-names.js";
import type { Fields } from "../../../core/transcript/json.js";
import { LOCAL_OWNER } from "../../cli/settings.js";
import { engineOn } from "../../engine/create-engine.js";
import { openRuntime } from "../../engine/runtime.js";
import { sharedFileStore } from "../shared-file-store.js";
import { type Speakers, whoseSession } from "./whose-session.js";

/** What the plugin sends with every call. Python writes null for what it does not know. */
interface Facts extends Speakers {
  readonly model?: string | null;
  readonly contextWindow: number;
  readonly maxOutputTokens?: number | null;
}

const MOST_CONVERSATIONS = 10_000;

/** The engine of one Hermes process, and the calls that the plugin makes to it. */
export async function openBridge(home: string, env: Environment, log: (line: string) => void) {
  const caller = new AsyncLocalStorage<Ask>();
  const askModel = (question: Fields) =>
    caller.getStore()?.({ ...question, timeout: settings.ladder.timeoutMs / 1000 }) as Promise<ModelReply>;

  const file = join(home, "config.yaml");
  const { owner: operator = LOCAL_OWNER, ...options } = loadConfig({ file: existsSync(file) ? file : undefined, env });
  const runtime = await openRuntime({
    ...options,
    store: sharedFileStore(env.TIDEMARK_DB || join(home, "tidemark", "archive.db")),
    tools: toolsBesideHermes(options.tools),
    summarizers: [(prompt) => askModel({ kind: "summarize", prompt })],
    notices: { ...options.notices, delivery: "model" },
    // Hermes sends a message before it lets the engine change it, so a preview would only break the cache.
    largePayloads: { enabled: false },
    onEvent: (event) => report(event, log),
  });
  const { settings } = runtime;
  const engine = engineOn(runtime);
  const conversations = new LRUCache<string, Conversation>({
    max: MOST_CONVERSATIONS,
    memoMethod: () => new Conversation(),
  });

  async function dispatch(method: string, params: Fields): Promise<unknown> {
    const facts = params.session as Facts;
    const { model, contextWindow, maxOutputTokens } = facts;
    const archived = async (id: string) => (params.messages ? runtime.store.list({ id }) : []);
    const session = engine.session(facts.id ?? "hermes", await whoseSession(facts, operator, archived));
    const limits = {
      model: model || undefined,
      contextWindow,
      maxOutputTokens: reserveFor(maxOutputTokens ?? settings.maxOutputTokens, contextWindow),
    };
    const point = compactionPoint(limits, settings.compaction);
    const call: Call = { session, limits, point, extend: (added) => askModel({ kind: "resend", added }) };
    const conversation = conversations.memo(session.id);
    const messages = params.messages as Fields[];

    switch (method) {
      case "point":
        return point;
      case "notice": {
        const context = await conversation.notice(call, messages, settings.notices.language === "auto");
        return context && { context };
      }
      case "request":
        return conversation.request(call, messages, params.canResend === true);
      case "usage":
        return conversation.usage(call, params.usage);
      case "isDue":
        return conversation.isDue(call, Number(params.tokens));
      case "compact": {
        const focus = typeof params.focus === "string" ? params.focus : undefined;
        return { view: await conversation.compact(call, messages, focus, params.force === true) };
      }
      case "record":
        return session.record(messages, { format: hermesChat });
      case "tools":
        return session.tools.map(({ name, description, inputSchema }) => ({
          name,
          description,
          parameters: inputSchema,
        }));
      case "tool": {
        const tool = session.tools.find(({ name }) => name === params.name);
        return tool?.execute(params.args) ?? JSON.stringify({ error: `There is no tool ${showValue(params.name)}.` });
      }
      default:
        throw new TidemarkError("INVALID_OPTION", `unknown call ${method}. Run "tidemark hermes install" again.`);
    }
  }

  const handle: Handle = (method, params, ask) => caller.run(ask, dispatch, method, params);
  return { handle, close: () => engine.close() };
}

/** Hermes takes a limit on output that fills the window to mean none. */
const reserveFor = (tokens: number, window: number): number => (tokens < window ? tokens : 0);

/** Hermes answers calls of `session_search` itself, so `lcm_load_session` reads other sessions in its place. */
function toolsBesideHermes(choice: "default" | "all" | readonly string[] = "default"): string[] {
  const chosen = choice === "all" ? toolNames : choice === "default" ? defaultToolNames : choice;
  return chosen.map((name) => (name === "session_search" ? "lcm_load_session" : name));
}

function report(event: EngineEvent, log: (line: string) => void): void {
  const problems = event.type === "warning" ? [event] : event.type === "compaction" ? (event.fallbacks ?? []) : [];
  for (const { code, message } of problems) log(`tidemark: session ${event.sessionId}: ${code}: ${message}`);
}
