import { TidemarkError } from "../../adapters/tidemark-error.js";

const MOST_ATTEMPTS = 50;

/** Another process wrote to the session first. */
export class Overtaken {}

/** Runs `write`, and again whenever it throws `Overtaken`. Each attempt must start from what is stored by then. */
export async function untilWritten<Value>(sessionId: string, write: () => Promise<Value>): Promise<Value> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
  throw new TidemarkError("CONFLICT", `Other processes kept writing to session "${sessionId}" first. Try again.`);
}
