import { expect, it } from "vitest";
import { embed } from "../../../src/cli/commands/embed.js";
import { Terminal } from "../../../src/cli/terminal.js";
import { openAiEmbedder } from "../../../src/entries/index.js";
import { embeddingsServer } from "../../support/embeddings.js";
import { story } from "../recall/meaning/support.js";
import { workspace } from "./run.js";

async function run(values, env = {}) {
  let out = "";
  const writeOutput = async (text) => {
    out += text;
  };
  await embed.run([], values, new Terminal({ env, isInteractive: false, writeOutput, writeError() {} }));
  return out;
}

it("stores vectors that a program with the same model searches", async () => {
  const { db, agent } = workspace();
  const { baseUrl, requests } = await embeddingsServer();
  await agent((engine) => engine.session("chat", { owner: "ada" }).record(story()));
  await agent((engine) => engine.session("other").record(story(0)));
  const values = { db, url: baseUrl, model: "small", "key-env": "KEY" };
  expect(await run({ ...values, session: "chat" }, { KEY: "k" })).toBe(
    "Embedded 46 messages; 0 had vectors already.\n",
  );
  expect(JSON.parse(await run({ ...values, json: true }, { KEY: "k" }))).toEqual({
    model: "small",
    messages: 52,
    added: 6,
  });
  expect(requests[0].headers.authorization).toBe("Bearer k");
  const embedder = openAiEmbedder({ baseUrl, model: "small" });
  const [hit] = await agent((engine) => engine.session("chat", { owner: "ada" }).search("canine"), { embedder });
  expect(hit.id).toBe(3);
});

it.each([
  [{}, "either --url"],
  [{ local: true, dimensions: 8 }, "need --url"],
  [{ url: "http://127.0.0.1/v1" }, "--url needs --model"],
  [{ url: "http://127.0.0.1/v1", model: "m", "key-env": "UNSET" }, "a variable that is set"],
])("refuses %j before it opens anything", async (values, message) => {
  await expect(run(values)).rejects.toThrow(message);
});
