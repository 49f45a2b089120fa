export interface SearchOptions {
  /** Default: 10. */
  readonly limit?: number | undefined;
  /** This session (the default), or all of its owner's. */
  readonly scope?: "session" | "all" | undefined;
}

export interface SearchHit {
  /** The message's number in its session. */
  readonly id: number;
  readonly sessionId: string;
  /** Higher is better. Comparable within one result only. */
  readonly score: number;
  readonly snippet: string;
}

/** The JSON Schema of a tool's arguments. */
export type InputSchema = {
  readonly type: "object";
  readonly properties: Record<string, object>;
  readonly required?: string[];
};

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: InputSchema;
  /** Resolves to the text for the model. Wrong arguments get a reply that says what to change, not a rejection. */
  execute(args: unknown): Promise<string>;
}
