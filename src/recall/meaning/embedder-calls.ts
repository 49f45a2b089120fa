import type { Settings } from "../../../adapters/config/schema/index.js";
import { messageOf, TidemarkError } from "../../../adapters/tidemark-error.js";
import type { Embedder, EmbedderCall } from "../../../core/ports/embedder.js";
import { quantise, type Vector } from "../../../core/recall/meaning/vector.js";
import { isInSpace, type Space } from "../../../core/recall/meaning/vector-block.js";
import { throwIfAborted, untilAborted } from "../../engine/abort.js";
import { withinTime } from "../../engine/within-time.js";

const failure = (what: string, cause?: unknown) =>
  new TidemarkError("EMBEDDER_FAILED", `The embedder ${what}`, { cause });

/** The user's embedder, held to a time limit and to its contract. */
export class EmbedderCalls {
  /** Those of its latest answer. */
  dimensions: number | undefined;

  constructor(
    private readonly embedder: Embedder,
    private readonly settings: Settings["embedding"],
  ) {}

  get model(): string {
    return this.embedder.model;
  }

  isCurrent(stored: Space): boolean {
    return isInSpace(stored, this.model, this.dimensions);
  }

  /** Has the embedder answer once, to learn its dimensions. */
  async probe(signal: AbortSignal): Promise<number> {
    const [vector] = await this.embed(["probe"], { purpose: "document", signal });
    return vector?.values.length ?? 0;
  }

  async embed(texts: readonly string[], { purpose, signal }: EmbedderCall): Promise<Vector[]> {
    const setting = purpose === "query" ? "queryTimeoutMs" : "timeoutMs";
    const wellFormed = texts.map((text) => text.toWellFormed());
    const answer: unknown = await withinTime([`embedding.${setting}`, this.settings[setting]], signal, (limited) =>
      untilAborted(Promise.resolve(this.embedder.embed(wellFormed, { purpose, signal: limited })), limited),
    ).catch((error: unknown) => {
      throwIfAborted(signal);
      throw failure(`failed: ${messageOf(error).trim().replace(/\.?$/, ".")}`, error);
    });
    if (!areVectors(answer) || answer.length !== texts.length)
      throw failure(`must answer ${texts.length} texts with as many lists of finite numbers, all of one length.`);
    this.dimensions = answer[0]?.length;
    return answer.map(quantise);
  }
}

const areVectors = (answer: unknown): answer is ArrayLike<number>[] =>
  Array.isArray(answer) &&
  answer.every(
    (each) => each?.length > 0 && each.length === answer[0].length && Array.from(each).every(Number.isFinite),
  );
