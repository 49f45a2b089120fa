import type { Embedder } from "../../core/ports/embedder.js";
import { checkOptions } from "../config/check-options.js";
import { callback, name, oneOf } from "../config/codecs.js";
import { checked, optional, setting } from "../config/setting.js";
import { messageOf, TidemarkError } from "../tidemark-error.js";
import { nameWith, type Prefixes, prefixesSchema } from "./embedder-prefixes.js";

export interface LocalEmbedderOptions {
  /** An ONNX model's name on Hugging Face, or its folder. Default: `"Xenova/all-MiniLM-L6-v2"`. */
  readonly model?: string | undefined;
  /** Which of its files to use, such as `"fp32"`. Default: `"q8"`. */
  readonly dtype?: string | undefined;
  /** As the model was trained. Default: `"mean"`. */
  readonly pooling?: "mean" | "cls" | "last_token" | undefined;
  readonly prefixes?: Prefixes | undefined;
  /** Where downloads are kept. Default: transformers.js' own folder. */
  readonly cacheDir?: string | undefined;
  /** `() => import("@huggingface/transformers")`, for a bundler or a copy that tidemark would not find. */
  readonly load?: (() => Promise<unknown>) | undefined;
}

type Extractor = (text: string, options: object) => Promise<{ readonly data: ArrayLike<number> }>;

/** All that is used of transformers.js. */
interface Transformers {
  pipeline(task: "feature-extraction", model: string, options: object): Promise<Extractor>;
}

/** Not a literal in the import, so that no bundler follows it. */
const PACKAGE: string = "@huggingface/transformers";

const schema = {
  model: setting(name, "Xenova/all-MiniLM-L6-v2", ""),
  dtype: setting(name, "q8", ""),
  pooling: setting(oneOf("mean", "cls", "last_token"), "mean", ""),
  prefixes: prefixesSchema,
  cacheDir: optional(checked<string>("a folder's path", name.is), ""),
  load: setting(
    callback<() => Promise<unknown>>(),
    () => import(/* webpackIgnore: true */ /* @vite-ignore */ PACKAGE),
    "",
  ),
};

/** An embedder that runs in this process. The library and the model are loaded when the first text arrives. */
export function localEmbedder(options?: LocalEmbedderOptions): Embedder {
  const { model, dtype, pooling, prefixes, cacheDir, load } = checkOptions(schema, options);

  async function open(): Promise<Extractor> {
    const { pipeline } = (await load().catch((cause: unknown) => {
      const message = `localEmbedder needs ${PACKAGE}: run "npm install ${PACKAGE}". Loading it gave: ${messageOf(cause)}`;
      throw new TidemarkError("MISSING_DEPENDENCY", message, { cause });
    })) as Transformers;
    // With more threads, the runtime's idle ones spin and take the cores that the host needs.
    const settings = { dtype, cache_dir: cacheDir, session_options: { intraOpNumThreads: 1 } };
    return pipeline("feature-extraction", model, settings).catch((cause: unknown) => {
      throw new TidemarkError("MODEL_FAILED", `The model "${model}" could not be loaded: ${messageOf(cause)}`, {
        cause,
      });
    });
  }

  let opening: Promise<Extractor> | undefined;
  return {
    model: nameWith(`${model} ${dtype} ${pooling}`, prefixes),
    async embed(texts, { purpose, signal }) {
      opening ??= open().catch((error: unknown) => {
        opening = undefined;
        throw error;
      });
      const extract = await opening;
      const vectors: ArrayLike<number>[] = [];
      // One by one: a run holds the event loop, and in a batch a text's vector depends a little on the others.
      for (const text of texts) {
        signal.throwIfAborted();
        vectors.push((await extract(prefixes[purpose] + text, { pooling })).data);
      }
      return vectors;
    },
  };
}
