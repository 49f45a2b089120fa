import type { CheckpointBlock } from "../../core/ports/checkpoint.js";
import { showValue } from "../../core/problem.js";
import { throwIfAborted, untilAborted } from "../engine/abort.js";
import type { Chain } from "./chain.js";

/** Ids go into summaries, so they are short and on one line. */
const BLOCK_ID = /^[^\p{Cc}\u2028\u2029]{1,300}$/u;

/** The calls to a chain's sink. Each ends when `signal` aborts, even if the sink ignores it. */
export class SinkCalls {
  constructor(
    private readonly chain: Chain,
    private readonly signal: AbortSignal,
  ) {}

  async put(kind: CheckpointBlock["kind"], title: string, content: string): Promise<string> {
    const { sink, key, root, settings } = this.chain;
    const { category, sensitivity } = settings;
    const sessionId = kind === "head" ? root.id : key.id;
    const block = { kind, title, content, category, sensitivity, owner: key.owner || undefined, sessionId };
    return checkedId("put", await this.call(() => sink.put(block, this.signal)));
  }

  async get(id: string): Promise<string | undefined> {
    const content = (await this.call(() => this.chain.sink.get?.(id, this.signal))) ?? undefined;
    if (content === undefined || typeof content === "string") return content;
    throw new Error(`the sink's get resolved to ${showValue(content)}, not to the block's content`);
  }

  async find(title: string): Promise<string | undefined> {
    const { sink, settings } = this.chain;
    const id = (await this.call(() => sink.find?.({ title, category: settings.category }, this.signal))) ?? undefined;
    return id === undefined ? undefined : checkedId("find", id);
  }

  /** The block with this title, if the sink has one and can read it back. */
  async lookUp(title: string): Promise<{ readonly id: string; readonly content: string } | undefined> {
    const id = await this.find(title);
    const content = id && (await this.get(id));
    return id === undefined || content === undefined ? undefined : { id, content };
  }

  private async call<Value>(start: () => Promise<Value> | undefined): Promise<Value | undefined> {
    throwIfAborted(this.signal);
    // A write to the engine's store is never left running: it could outlast the deletion of its session.
    return untilAborted(Promise.resolve(start()), this.chain.isInStore ? undefined : this.signal);
  }
}

function checkedId(method: string, id: unknown): string {
  if (typeof id === "string" && BLOCK_ID.test(id)) return id;
  throw new Error(`the sink's ${method} resolved to ${showValue(id)}, not to an id: one line of 1 to 300 characters`);
}
