import type { EmbedderCall } from "../../core/ports/embedder.js";
import { text } from "../config/codecs.js";
import { setting } from "../config/setting.js";

/** For models that were trained with them, such as `{ query: "query: ", document: "passage: " }` for E5. */
export type Prefixes = { readonly [Purpose in EmbedderCall["purpose"]]?: string | undefined };

export const prefixesSchema = { query: setting(text, "", ""), document: setting(text, "", "") };

/** An embedder's name, with the document prefix: stored vectors depend on it. */
export const nameWith = (model: string, { document }: Prefixes): string =>
  document ? `${model} ${JSON.stringify(document)}` : model;
