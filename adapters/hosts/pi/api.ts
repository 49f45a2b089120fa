import type { InputSchema } from "../../../core/ports/recall.js";
import type { Fields } from "../../../core/transcript/json.js";

// The part of pi's extension interface that is used here, so that tidemark does not depend on pi's packages.

export interface PiModel {
  readonly id: string;
  readonly contextWindow: number;
  readonly maxTokens: number;
}

export interface PiContext {
  readonly model: PiModel | undefined;
  readonly thinkingLevel?: string | undefined;
  readonly signal: AbortSignal | undefined;
  readonly ui: { notify(message: string, type: "info" | "warning"): void };
  readonly sessionManager: {
    getSessionId(): string;
    getSessionName(): string | undefined;
    buildSessionProjection(): { readonly messages: readonly Fields[] };
  };
  readonly modelRegistry: {
    streamSimple(model: PiModel, context: { messages: Fields[] }, options: Fields): { result(): Promise<Fields> };
  };
  getSystemPrompt(): string;
}

interface Events {
  context: { readonly messages: Fields[] };
  turn_end: { readonly message: Fields; readonly messageEntryId: string };
  agent_before_settle: { readonly entries: readonly Fields[] };
  agent_settled: unknown;
  session_before_compact: {
    readonly reason: "manual" | "threshold" | "overflow";
    readonly customInstructions?: string | undefined;
    readonly signal: AbortSignal;
  };
  session_shutdown: unknown;
}

interface PiTool {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  readonly parameters: InputSchema;
  execute(id: string, args: unknown, signal: unknown, onUpdate: unknown, context: PiContext): Promise<unknown>;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: PiContext) => unknown): void;
  registerTool(tool: PiTool): void;
  getActiveTools(): string[];
  getAllTools(): { readonly name: string; readonly description: string; readonly parameters: unknown }[];
}
