import { messageOf, TidemarkError } from "../tidemark-error.js";

/** Whatever went wrong in a store, as an error with a code. */
export const storeError = (name: string, cause: unknown): TidemarkError =>
  cause instanceof TidemarkError
    ? cause
    : new TidemarkError("STORE_FAILED", `${name} failed: ${messageOf(cause)}`, { cause });
