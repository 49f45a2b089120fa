import type * as E from "fp-ts/Either";
import type * as TE from "fp-ts/TaskEither";
import type { Layout } from "../../core/compaction/compose-summary.js";
import type { SummaryNode } from "../../core/compaction/graph.js";
import type { Growth, GrowthSettings, Leaving } from "../../core/compaction/grow-graph.js";
import type { Fallback } from "../../core/ports/compaction.js";
import { type Problem, problem } from "../../core/problem.js";
import type { TurnContext } from "../turn/turn-context.js";

/** What the rungs of one compaction work from. */
export interface Job {
  readonly turn: TurnContext;
  readonly leaving: readonly Leaving[];
  /** The frontier before this compaction, and the accounts below it. */
  readonly earlier: readonly SummaryNode[];
  /** The graph as the brief would leave it. A rung improves on it, and changes nothing until it has won. */
  readonly growth: Growth;
  readonly settings: GrowthSettings;
  readonly layout: Layout;
}

export interface Answer {
  readonly growth: Growth;
  readonly cachedShare?: number;
}

/** One model on the ladder. */
export interface Rung {
  readonly name: Pick<Fallback, "method" | "summarizer">;
  /** The ways to ask it, in order; or why it cannot be asked, which its breaker does not hold against it. */
  plan(): Promise<E.Either<Problem, readonly TE.TaskEither<Problem, Answer>[]>>;
}

/** In fewer tokens, a model's summary is not worth a request. */
export const LEAST_REPLY = 60;

export const NO_ROOM = problem("NO_ROOM", "the window leaves too little room for a model's summary");
