/** Turns texts into vectors that lie close together when the texts mean the same. */
export interface Embedder {
  /** Stored with each vector. Vectors are compared only under one name, so it must change whenever they would. */
  readonly model: string;
  /** Resolves to one vector for each text, in order, all of one length. */
  embed(texts: readonly string[], call: EmbedderCall): Promise<readonly ArrayLike<number>[]>;
}

export interface EmbedderCall {
  /** Some models embed what is asked differently from what is searched. */
  readonly purpose: "query" | "document";
  readonly signal: AbortSignal;
}

export interface EmbedProgress {
  /** Messages that have their vectors, of `total`. */
  readonly done: number;
  readonly total: number;
  /** Those of `done` that got them from this call. */
  readonly added: number;
}

export interface EmbedOptions {
  /** Default: every owner or, with `id`, the engine's. */
  readonly owner?: string | undefined;
  /** One session. Default: all. */
  readonly id?: string | undefined;
  readonly onProgress?: ((progress: EmbedProgress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}
