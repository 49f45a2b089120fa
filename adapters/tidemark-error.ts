import type * as E from "fp-ts/Either";
import type { Problem } from "../core/problem.js";

/** The one error that tidemark throws. Branch on `code`, which is stable; the message is for people. */
export class TidemarkError extends Error {
  override readonly name = "TidemarkError";

  constructor(
    /** An open set: later releases add codes. */
    readonly code: string,
    message: string,
    options?: { readonly cause?: unknown },
  ) {
    super(message, options);
  }
}

/** Core's answer, or its problem as a thrown error. */
export function orThrow<Value>(result: E.Either<Problem, Value>): Value {
  // By its tag, which keeps fp-ts out of a page that only uses `brief`.
  if (result._tag === "Left") throw new TidemarkError(result.left.code, result.left.message);
  return result.right;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): error is TidemarkError =>
  error instanceof TidemarkError && codes.includes(error.code);
