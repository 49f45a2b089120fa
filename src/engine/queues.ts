import { TidemarkError } from "../../adapters/tidemark-error.js";
import { untilAborted } from "./abort.js";

/** Runs each session's writes one after another, while sessions never wait for each other. */
export class Queues {
  private readonly tails = new Map<string, Promise<unknown>>();
  private isClosed = false;

  run<Value>(name: string, work: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    this.assertOpen();
    const previous = this.tails.get(name) ?? Promise.resolve();
    const result = untilAborted(previous, signal).then(work);
    const tail = Promise.allSettled([previous, result]).then(() => {
      if (this.tails.get(name) === tail) this.tails.delete(name);
    });
    this.tails.set(name, tail);
    return result;
  }

  assertOpen(): void {
    if (this.isClosed) throw new TidemarkError("CLOSED", "The engine is closed.");
  }

  /** Resolves once the work queued so far under the chosen names has settled. */
  async settled(isChosen: (name: string) => boolean = () => true): Promise<void> {
    await Promise.all([...this.tails].filter(([name]) => isChosen(name)).map(([, tail]) => tail));
  }

  /** Refuses further work, and waits for what is under way. */
  close(): Promise<void> {
    this.isClosed = true;
    return this.settled();
  }
}
