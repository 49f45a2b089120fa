import { expect, it, vi } from "vitest";
import { localEmbedder } from "../../../adapters/models/local-embedder.js";

const call = { purpose: "query", signal: new AbortController().signal };

it("says what to install", async () => {
  const embedder = localEmbedder({ load: () => Promise.reject(new Error("Cannot find package")) });
  await expect(embedder.embed(["a"], call)).rejects.toMatchObject({
    code: "MISSING_DEPENDENCY",
    message: expect.stringContaining("npm install @huggingface/transformers"),
  });
});

it("loads on first use, again after a failure, and then no more", async () => {
  const pipeline = vi.fn(async () => async (text) => ({ data: [text.length] }));
  pipeline.mockRejectedValueOnce(new Error("offline"));
  const embedder = localEmbedder({ model: "m", prefixes: { query: "q: " }, load: async () => ({ pipeline }) });
  expect(pipeline).not.toHaveBeenCalled();
  await expect(embedder.embed(["a"], call)).rejects.toThrow('The model "m" could not be loaded: offline');
  expect(await Promise.all([embedder.embed(["a", "bb"], call), embedder.embed([], call)])).toEqual([[[4], [5]], []]);
  expect(pipeline).toHaveBeenCalledTimes(2);
});

it("checks its options", () => {
  expect(() => localEmbedder({ modle: "m" })).toThrow(/modle .* is not a setting/);
});
