import type { SessionKey } from "../../core/ports/store.js";
import type { Archive } from "../archive/archive.js";
import type { Runtime } from "./runtime.js";

/** One session of one engine: what turns, searches and tools work with. */
export interface SessionContext {
  readonly runtime: Runtime;
  readonly key: SessionKey;
  readonly labels: {
    readonly title: string | undefined;
    readonly platform: string | undefined;
    readonly parent: string | undefined;
  };
  readonly archive: Archive;
}
