/** A model's answer: its text, or its text with the provider's usage object and finish reason, in any spelling. */
export type ModelReply =
  | string
  | {
      readonly text: string | null | undefined;
      readonly usage?: unknown;
      readonly finish?: string | null | undefined;
    };

/** Answers one prompt with a side model. */
export type Summarizer = (prompt: string, signal: AbortSignal) => Promise<ModelReply>;

/** Sends the host's last request again with only the messages changed. */
export type Resend<HostMessage> = (messages: HostMessage[], signal: AbortSignal) => Promise<ModelReply>;
