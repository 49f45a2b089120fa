import { localEmbedder } from "../../../adapters/models/local-embedder.js";
import { openAiEmbedder } from "../../../adapters/models/openai-embedder.js";
import type { Embedder } from "../../../core/ports/embedder.js";
import { backfill } from "../../recall/meaning/backfill.js";
import { Meaning } from "../../recall/meaning/meaning.js";
import { archiveOptions, command, json, usageError, type Values } from "../command.js";
import { withArchive } from "../open-archive.js";
import type { Terminal } from "../terminal.js";
import { count, figure } from "../wording.js";

const options = {
  ...archiveOptions,
  owner: { value: "NAME", help: `Whose sessions; "" for those with no owner. Default: everybody's.` },
  session: { value: "ID", help: "This session only." },
  url: { value: "URL", help: "An OpenAI-compatible API, up to its version. Needs --model." },
  "key-env": { value: "NAME", help: "The environment variable that holds the API's key." },
  local: { help: "Run the model here, with @huggingface/transformers." },
  model: { value: "NAME", help: "The same as your program's. Default with --local: Xenova/all-MiniLM-L6-v2." },
  dimensions: { value: "N", help: "Ask the API for vectors of this length." },
  prefix: { value: "TEXT", help: "What the model expects in front of each document." },
  json,
} as const;

export const embed = command({
  name: "embed",
  operands: "",
  summary: "Give archived messages the vectors that they lack, for search by meaning.",
  options,
  async run(_, values, terminal) {
    const embedder = embedderFrom(values, terminal);
    const { done, added } = await withArchive("write", values, terminal, async (open) => {
      const { owner, id } =
        values.session === undefined ? { owner: values.owner, id: undefined } : open.find(values.session);
      const meaning = new Meaning(open.runtime, embedder);
      return backfill(
        { ...open.runtime, meaning },
        {
          owner,
          id,
          onProgress: ({ done, total }) =>
            terminal.progress(`Embedding: ${figure(done)} of ${count(total, "message")}`),
        },
      ).finally(() => meaning.close());
    });
    if (values.json) return terminal.printJson({ model: embedder.model, messages: done, added });
    await terminal.print(`Embedded ${count(added, "message")}; ${figure(done - added)} had vectors already.`);
  },
});

function embedderFrom(values: Values<typeof options>, { host: { env } }: Terminal): Embedder {
  const { url, local = false, model, dimensions, "key-env": variable } = values;
  const prefixes = { document: values.prefix };
  if (local === (url !== undefined)) throw usageError("pass either --url URL with --model NAME, or --local.");
  if (url === undefined) {
    if (variable !== undefined || dimensions !== undefined) throw usageError("--key-env and --dimensions need --url.");
    return localEmbedder({ model, prefixes });
  }
  if (model === undefined) throw usageError("--url needs --model NAME.");
  const apiKey = variable === undefined ? undefined : env[variable];
  // Not quoted: it may be the key itself.
  if (variable !== undefined && !apiKey) throw usageError("--key-env takes the name of a variable that is set.");
  return openAiEmbedder({ baseUrl: url, model, apiKey, dimensions, prefixes });
}
