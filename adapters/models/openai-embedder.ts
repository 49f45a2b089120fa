import type { Embedder } from "../../core/ports/embedder.js";
import type { Fields } from "../../core/transcript/json.js";
import { sliceText } from "../../core/transcript/slice-text.js";
import { whole } from "../config/codecs.js";
import { optional, setting } from "../config/setting.js";
import { blocksOf } from "../formats/content.js";
import { messageOf, TidemarkError } from "../tidemark-error.js";
import { nameWith, type Prefixes, prefixesSchema } from "./embedder-prefixes.js";
import { type EndpointOptions, openAiEndpoint } from "./openai-endpoint.js";
import { retryingFetch } from "./retrying-fetch.js";

export interface OpenAiEmbedderOptions extends EndpointOptions {
  /** Asks for shorter vectors, if the model offers them. */
  readonly dimensions?: number | undefined;
  /** The most texts in one request. Default: 64. */
  readonly batchSize?: number | undefined;
  /** Texts are cut to this length. Default: 2,000. */
  readonly maxInputChars?: number | undefined;
  /** How often a request is sent again after a rate limit, a server error or a lost connection. Default: 3. */
  readonly retries?: number | undefined;
  readonly prefixes?: Prefixes | undefined;
}

const schema = {
  dimensions: optional(whole(1), ""),
  batchSize: setting(whole(1), 64, ""),
  maxInputChars: setting(whole(1), 2_000, ""),
  retries: setting(whole(0), 3, ""),
  prefixes: prefixesSchema,
};

/** Servers have no common code for input that is too long, and some answer 500. */
const TOO_LONG =
  /too (?:long|large|many (?:tokens|inputs))|context (?:length|size|window)|(?:max(?:imum)?|less than) .{0,30}tokens|batch size/i;
/** A refusal of a text this short has another cause. */
const SHORTEST_CUT = 64;

const isTooLong = (error: unknown): boolean => {
  const [, status, detail = ""] = / answered (400|413|422|500): (.*)/s.exec(messageOf(error)) ?? [];
  return status === "413" || TOO_LONG.test(detail);
};

const isPassing = async (response: Response): Promise<boolean> =>
  response.status === 500
    ? !TOO_LONG.test(await response.clone().text())
    : response.status === 408 || response.status === 429 || response.status > 501;

/** An embedder for any server that speaks OpenAI's `/embeddings`, such as Ollama and llama.cpp. */
export function openAiEmbedder(options: OpenAiEmbedderOptions): Embedder {
  const { settings } = openAiEndpoint("embeddings", options, schema);
  const { dimensions, batchSize, maxInputChars, retries, prefixes } = settings;
  const send = retryingFetch((url, request) => (options.fetch ?? fetch)(url, request), retries, isPassing);
  const { post } = openAiEndpoint("embeddings", { ...options, fetch: send }, schema);

  /** What is refused for its size is halved: first the batch, then the text. One text must not hold up a session. */
  async function request(input: readonly string[], signal: AbortSignal): Promise<number[][]> {
    try {
      return vectorsIn(await post({ input, dimensions, encoding_format: "float" }, signal), input.length);
    } catch (error) {
      const [text = ""] = input;
      if (!isTooLong(error) || (input.length === 1 && text.length <= SHORTEST_CUT)) throw error;
      if (input.length === 1) return request([sliceText(text, 0, text.length >> 1)], signal);
      const half = input.length >> 1;
      return [...(await request(input.slice(0, half), signal)), ...(await request(input.slice(half), signal))];
    }
  }

  return {
    model: nameWith(dimensions ? `${options.model} ${dimensions}` : options.model, prefixes),
    async embed(texts, { purpose, signal }) {
      // An empty input is an error to most servers.
      const input = texts.map((text) => prefixes[purpose] + sliceText(text, 0, maxInputChars) || " ");
      const batches: number[][][] = [];
      for (let first = 0; first < input.length; first += batchSize)
        batches.push(await request(input.slice(first, first + batchSize), signal));
      return batches.flat();
    },
  };
}

/** In the order of the inputs, which `index` gives. Some servers leave out an index of 0. */
function vectorsIn({ data }: Fields, count: number): number[][] {
  const items = blocksOf(data);
  const isIndexed = items.some(({ index }) => index !== undefined);
  const byIndex = new Map(items.map(({ index = 0, embedding }, place) => [isIndexed ? index : place, embedding]));
  return Array.from({ length: count }, (_, index) => {
    const vector = byIndex.get(index);
    if (Array.isArray(vector) && vector.length > 0 && vector.every(Number.isFinite)) return vector;
    throw new TidemarkError("MODEL_FAILED", `The server's answer holds no embedding for input ${index} of ${count}.`);
  });
}
