import { LRUCache } from "lru-cache";
import type { Connection, SessionKey } from "../../core/ports/store.js";
import { catchUp, type Folded, unwritten } from "../archive/session-log.js";
import type { Retained } from "../turn/input.js";

const MOST_SESSIONS = 500;
/** Bounds in characters of retained input, and in message headers. The newest session is kept whatever its size. */
const MOST_RETAINED_CHARS = 64_000_000;
const MOST_HEADERS = 500_000;

export const nameOf = ({ owner, id }: SessionKey): string => JSON.stringify([owner, id]);

/** Recent sessions, decoded. Only ever a shortcut: the store is asked for what is new on every use. */
export class SessionCache {
  private readonly folds = new LRUCache<string, Folded>({
    max: MOST_SESSIONS,
    maxSize: MOST_HEADERS,
    sizeCalculation: ({ state }) => Math.min(MOST_HEADERS, state.headers.length + 1),
  });
  private readonly inputs = new LRUCache<string, Retained>({
    max: MOST_SESSIONS,
    maxSize: MOST_RETAINED_CHARS,
    sizeCalculation: ({ chars }) => Math.min(MOST_RETAINED_CHARS, chars + 1),
  });

  constructor(private readonly store: Connection) {}

  async fold(key: SessionKey): Promise<Folded> {
    const folded = await catchUp(this.store, key, this.folds.get(nameOf(key)) ?? unwritten);
    this.keep(key, folded);
    return folded;
  }

  keep(key: SessionKey, folded: Folded): void {
    this.folds.set(nameOf(key), folded);
  }

  lastInput(key: SessionKey): Retained | undefined {
    return this.inputs.get(nameOf(key));
  }

  keepInput(key: SessionKey, input: Retained): void {
    this.inputs.set(nameOf(key), input);
  }

  clear(): void {
    this.folds.clear();
    this.inputs.clear();
  }
}
