import * as E from "fp-ts/Either";
import * as O from "fp-ts/Option";
import { messageOf, TidemarkError } from "../../adapters/tidemark-error.js";
import { headTitle, type Link, type Manifest, readHead } from "../../core/checkpoint/blocks.js";
import { checkpointsOf, fault, type Verified, verifyBlock, verifyManifest } from "../../core/checkpoint/verify.js";
import type { ChainProblem, CheckpointChain } from "../../core/ports/checkpoint.js";
import { maskSecrets } from "../../core/secrets.js";
import type { SessionContext } from "../engine/session-context.js";
import { withinTime } from "../engine/within-time.js";
import { Chain } from "./chain.js";
import { SinkCalls } from "./sink-calls.js";

/**
 * Walks from the head of the session's root through the manifests to the wording, and checks every hash. Damage is
 * listed in the result; a sink that does not answer is an error. Writes nothing. With no sink set, it reads the store.
 */
export async function readCheckpoints({ runtime, key, labels }: SessionContext): Promise<CheckpointChain> {
  runtime.queues.assertOpen();
  const settings = runtime.settings.checkpoint;
  const chain = await Chain.open(runtime.store, key, labels.parent, settings.sink ?? "store", settings);
  if (!chain.sink.get || !chain.sink.find) {
    throw new TidemarkError("INVALID_OPTION", "checkpoint.sink: reading back needs a sink with get and find methods.");
  }
  // The store is read first: a checkpoint that is confirmed meanwhile must not look like one that the head misses.
  const ofRoot = await chain.progressOf(chain.root.id);
  const remembered = await chain.remembered();
  const title = headTitle(chain.root);
  const confirmed = remembered.filter(({ head }) => head?.title === title);
  const known = remembered.flatMap(({ manifests }) => manifests);
  const walk = new Walk(chain, new Set(known.map(({ id }) => id)));

  const head = await ask(chain, (calls) => calls.lookUp(title));
  const latest = head && O.toUndefined(readHead(head.content, chain.root))?.latest;
  // In the engine's store, the head is deleted with the root session.
  const isHeadExpected = (chain.isInStore ? ofRoot : confirmed).some((progress) => progress.head?.title === title);
  if (head && !latest) walk.problems.push(fault("BLOCK_INVALID", "head", head.id));
  if (!head && isHeadExpected) walk.problems.push(fault("BLOCK_MISSING", "head", title));

  await walk.from(latest ?? []);
  if (latest && walk.isUnbroken) {
    const missed = confirmed.flatMap(({ manifests }) => manifests).filter(({ id }) => !walk.seen.has(id));
    for (const { id } of missed) walk.problems.push(fault("HEAD_BEHIND", "manifest", id));
  }
  // What lies beyond a gap can still be reached from what the engine remembers.
  await walk.from(known);
  return { rootId: chain.root.id, head: head?.id, checkpoints: checkpointsOf(walk.verified), problems: walk.problems };
}

class Walk {
  readonly problems: ChainProblem[] = [];
  readonly seen = new Set<string>();
  readonly verified: Verified[] = [];
  isUnbroken = true;

  constructor(
    private readonly chain: Chain,
    private readonly known: ReadonlySet<string>,
  ) {}

  async from(links: readonly Link[]): Promise<void> {
    const waiting = [...links];
    for (const link of waiting) {
      if (this.seen.has(link.id)) continue;
      this.seen.add(link.id);
      const manifest = await this.manifest(link);
      this.isUnbroken &&= manifest !== undefined;
      if (!manifest) continue;
      for (const previous of manifest.previous) waiting.push(previous);
      // A session with no owner sees only itself.
      if (this.chain.key.owner === "" && manifest.session !== this.chain.key.id) continue;
      const texts: (string | undefined)[] = [];
      for (const part of manifest.parts) texts.push(this.kept(verifyBlock("part", part, await this.get(part))));
      this.verified.push({ id: link.id, manifest, texts });
    }
  }

  private async manifest(link: Link): Promise<Manifest | undefined> {
    const content = await this.get(link);
    const wasDeleted = content === undefined && this.chain.isInStore && !this.known.has(link.id);
    return wasDeleted ? undefined : this.kept(verifyManifest(link, content, this.chain.key.owner));
  }

  private get({ id }: Link): Promise<string | undefined> {
    return ask(this.chain, (calls) => calls.get(id));
  }

  private kept<Value>(result: E.Either<ChainProblem, Value>): Value | undefined {
    if (E.isRight(result)) return result.right;
    this.problems.push(result.left);
    return undefined;
  }
}

async function ask<Value>(chain: Chain, call: (calls: SinkCalls) => Promise<Value>): Promise<Value> {
  try {
    return await withinTime(["checkpoint.timeoutMs", chain.settings.timeoutMs], undefined, (signal) =>
      call(new SinkCalls(chain, signal)),
    );
  } catch (cause) {
    const message = `The checkpoints could not be read: ${maskSecrets(messageOf(cause))}`;
    throw new TidemarkError("CHECKPOINT_FAILED", message, { cause });
  }
}
