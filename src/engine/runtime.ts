import { checkOptions, refuseOptions } from "../../adapters/config/check-options.js";
import { checkpointComplaints } from "../../adapters/config/schema/checkpoint.js";
import { type EngineOptions, type Settings, schema } from "../../adapters/config/schema/index.js";
import { memoryStore } from "../../adapters/storage/memory-store.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import { type CountTokens, estimateTokens } from "../../core/fill/estimate-tokens.js";
import type { Happening, Session } from "../../core/ports/session.js";
import type { Connection, SessionKey } from "../../core/ports/store.js";
import { showValue } from "../../core/problem.js";
import type { Meaning } from "../recall/meaning/meaning.js";
import { loadTools, type UnboundTool } from "../tools/index.js";
import { Formats } from "./formats.js";
import { overlay } from "./overlay.js";
import { type Privacy, privacyFor } from "./privacy.js";
import { Queues } from "./queues.js";
import { SessionCache } from "./session-cache.js";
import type { SessionContext } from "./session-context.js";

/** What all sessions of one engine share. */
export interface Runtime {
  readonly settings: Settings;
  readonly store: Connection;
  readonly formats: Formats;
  readonly sessions: SessionCache;
  readonly queues: Queues;
  readonly privacy: Privacy;
  readonly tools: readonly UnboundTool[];
  readonly countTokens: CountTokens;
  /** The sessions, by name, whose turn is waiting for the host's `resend`. */
  readonly resending: Set<string>;
  /** Only with `archive: false`. */
  readonly countingSession: ((context: SessionContext) => Session) | undefined;
  /** Only with an embedder. */
  readonly meaning: Meaning | undefined;
  /** Whether what its sessions write reaches the archive, and may leave the process in other ways, such as checkpoints. */
  readonly persists: boolean;
  /** The same engine for sessions that may only read the archive, or not even that. */
  restricted(access: "read" | "none"): Runtime;
  /** Unix milliseconds. */
  now(): number;
  /** Tells `onEvent` what happened in a session. */
  emit(key: SessionKey, happening: Happening): void;
  close(): Promise<void>;
}

export async function openRuntime(options: EngineOptions): Promise<Runtime> {
  const settings = checkOptions(schema, options);
  refuseOptions(checkpointComplaints(settings.checkpoint));
  const privacy = await privacyFor(settings);
  const tools = await loadTools(settings.tools);
  const onDemand = settings.embedder || !settings.archive ? await import("../on-demand.js") : undefined;
  const store = await (settings.store ?? memoryStore()).open();
  const queues = new Queues();
  let closing: Promise<void> | undefined;
  const restricted = new Map<string, Runtime>();
  const runtime: Runtime = {
    persists: true,
    restricted(access) {
      const volatile = overlay(access === "read" ? store : undefined);
      const twin = restricted.get(access) ?? {
        ...runtime,
        persists: false,
        store: volatile,
        sessions: new SessionCache(volatile),
      };
      restricted.set(access, twin);
      return twin;
    },
    settings,
    store,
    queues,
    privacy,
    tools,
    countingSession: settings.archive ? undefined : onDemand?.createCountingSession,
    get meaning() {
      return meaning;
    },
    formats: new Formats(),
    sessions: new SessionCache(store),
    countTokens: settings.countTokens ? checkedCounter(settings.countTokens) : estimateTokens,
    resending: new Set(),
    now: () => Math.floor(Number(settings.now?.() ?? Date.now())),
    emit({ id, owner }, happening) {
      const event = { sessionId: id, owner: owner || undefined, ...happening };
      // A listener's fault, thrown or rejected, must not fail a turn that is already stored.
      (async () => settings.onEvent?.(event))().catch(() => {});
    },
    close() {
      closing ??= queues
        .close()
        .then(() => meaning?.close())
        .then(() => store.close());
      return closing;
    },
  };
  const meaning =
    onDemand && settings.embedder && settings.archive ? new onDemand.Meaning(runtime, settings.embedder) : undefined;
  return runtime;
}

const checkedCounter =
  (count: CountTokens): CountTokens =>
  (text) => {
    const tokens: unknown = count(text);
    if (typeof tokens === "number" && Number.isFinite(tokens) && tokens >= 0) return Math.ceil(tokens);
    throw new TidemarkError(
      "INVALID_OPTION",
      `countTokens: expected it to return a number, at once, but it returned ${showValue(tokens)}.`,
    );
  };
