import * as O from "fp-ts/Option";
import { orThrow } from "../../adapters/tidemark-error.js";
import {
  headContent,
  headTitle,
  heightAfter,
  type Link,
  manifestTitle,
  nextManifest,
  partTitle,
  readHead,
} from "../../core/checkpoint/blocks.js";
import { latestOf, MOST_NAMED, type Progress, unwritten } from "../../core/checkpoint/progress.js";
import { splitParts } from "../../core/checkpoint/split-parts.js";
import { wordingOf } from "../../core/checkpoint/wording.js";
import { sha256Of } from "../../core/transcript/fingerprint.js";
import { type Ranges, toIds } from "../../core/transcript/ranges.js";
import type { Archive } from "../archive/archive.js";
import type { Chain } from "./chain.js";
import type { SinkCalls } from "./sink-calls.js";

/** Runs `work` while no other session of the family, in this engine, is linking manifests or moving the head. */
export type Exclusively = <Value>(work: () => Promise<Value>) => Promise<Value>;

/** One try at bringing a session's checkpoints up to date. It may stop anywhere: the next goes on from there. */
export class ChainWriter {
  /** Whether the next block may have reached the sink in an earlier try whose reply was lost. */
  private isInDoubt = false;

  constructor(
    private readonly chain: Chain,
    private readonly calls: SinkCalls,
    private readonly archive: Archive,
    private readonly exclusively: Exclusively,
  ) {}

  /** Finishes what earlier tries began, writes the rest of `covers`, moves the head, and returns all the checkpoints. */
  async write(covers: Ranges): Promise<Progress[]> {
    const { chain } = this;
    const written: Progress[] = [];
    for (const progress of await chain.progressOf(chain.key.id)) {
      this.isInDoubt = !progress.parts;
      written.push(progress.parts ? progress : await this.finish(progress, await this.wording(progress.messages)));
    }
    this.isInDoubt = false;
    const messages = unwritten(covers, written);
    const text = await this.wording(messages);
    if (text) written.push(await this.finish(await chain.begin(messages), text));

    const title = headTitle(chain.root);
    const last = written.at(-1);
    if (!last || last.head?.title === title) return written;
    const id = await this.exclusively(() => this.moveHead());
    return written.with(-1, await chain.note({ ...last, head: { id, title } }));
  }

  private async wording(messages: Ranges): Promise<string> {
    return wordingOf(await this.archive.messagesById(this.chain.key.id, toIds(messages)));
  }

  private async finish(begun: Progress, text: string): Promise<Progress> {
    const { chain } = this;
    const wording = sha256Of(text);
    const parts: Link[] = [];
    for (const [index, content] of splitParts(text, begun).entries()) {
      const sha256 = sha256Of(content);
      parts.push({ id: await this.putOnce("part", partTitle(chain.key, wording, index, sha256), content), sha256 });
    }
    return this.exclusively(async () => {
      let progress = begun;
      for (let offset = progress.manifests.at(-1)?.end ?? 0; offset < parts.length; ) {
        const previous = progress.linking ?? (await this.survey()).latest;
        await chain.note({ ...progress, linking: previous });
        const { content, end } = orThrow(nextManifest(chain.key, { wording, offset, parts, previous }, begun.maxBytes));
        const id = await this.putOnce("manifest", manifestTitle(chain.key, content), content);
        const link = { id, sha256: sha256Of(content), height: heightAfter(previous) };
        const manifests = [...progress.manifests, { ...link, previous, end }];
        progress = await chain.note({ ...progress, manifests, linking: undefined });
        offset = end;
      }
      return chain.note({ ...progress, parts: parts.length <= MOST_NAMED ? parts.map(({ id }) => id) : [] });
    });
  }

  private async putOnce(kind: "part" | "manifest", title: string, content: string): Promise<string> {
    const known = await this.chain.receipt(title);
    if (known) return known;
    const found = this.isInDoubt ? await this.calls.find(title) : undefined;
    this.isInDoubt = false;
    const id = found ?? (await this.calls.put(kind, title, content));
    await this.chain.keepReceipt(title, id);
    return id;
  }

  /** Sinks cannot compare and set. Whoever puts the head looks again afterwards, so the last to write misses nobody. */
  private async moveHead(): Promise<string> {
    const { chain } = this;
    let { head, named, latest } = await this.survey();
    for (;;) {
      const content = headContent(chain.root, latest);
      if (head?.content === content) return head.id;
      head = { id: await this.calls.put("head", headTitle(chain.root), content), content };
      latest = latestOf(await chain.remembered(), named);
    }
  }

  /** The head as the sink has it, and the manifests that a new one has to follow. */
  private async survey() {
    const { chain } = this;
    const head = await this.calls.lookUp(headTitle(chain.root));
    // In the engine's own store nobody else writes, and the head may name the manifest of a deleted session.
    const named = head && !chain.isInStore ? O.toUndefined(readHead(head.content, chain.root))?.latest : [];
    if (!named) throw new Error(`the head ${JSON.stringify(head?.id)} is damaged; remove it, and it is written anew`);
    return { head, named, latest: latestOf(await chain.remembered(), named) };
  }
}
