import type { Report } from "../report.js";

/** What the server puts into the playground's page. */
export interface PlaygroundData {
  /** The worker's script. */
  readonly worker: string;
  /** The conversation to start with, as the text of its file. */
  readonly sample: string;
}

/** Asks the worker for a replay, and ends any that is under way. */
export interface Job {
  readonly id: number;
  readonly file: File;
  /** Which of the file's conversations, from 0. */
  readonly conversation: number;
  readonly window: number | undefined;
  readonly budget: number;
}

export type Answer = { readonly id: number } & (
  | { readonly type: "progress"; readonly done: number }
  | { readonly type: "failure"; readonly message: string }
  /** The names of the file's conversations, and a line for each kind of record that was left out. */
  | { readonly type: "contents"; readonly names: readonly string[]; readonly skipped: readonly string[] }
  | { readonly type: "report"; readonly report: Report }
);
