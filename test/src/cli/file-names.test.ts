import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { run, workspace } from "./run.js";

const chat = (...texts) => [
  { role: "system", content: "Be brief." },
  ...texts.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
];
const ferry = chat("Hi", "Hello!", "When is the ferry?", "At nine.");
const tides = chat("Hi", "Hello!", "When is high tide?", "At noon.");

function files() {
  const space = workspace();
  function save(name, ...records) {
    const path = space.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, records.map((record) => JSON.stringify(record)).join("\n"));
    return path;
  }
  const imported = async (...args) =>
    (await space.json("import", ...args)).sessions.map(({ id, added }) => `${id}: ${added}`);
  return { save, imported };
}

describe("a conversation with no id", () => {
  it("stays apart from another whose file has the same name, in any run and order", async () => {
    const { save, imported } = files();
    const [a, b] = [save("a/chat.json", ferry), save("b/chat.json", tides)];
    expect(await imported(a, b, "--dry-run")).toEqual(["chat: 5", `${b}: 5`]);
    expect(await imported(a)).toEqual(["chat: 5"]);
    expect(await imported(b)).toEqual([`${b}: 5`]);
    expect(await imported(b, a)).toEqual([`${b}: 0`, "chat: 0"]);
  });

  it("goes back to the session that is most like it", async () => {
    const { save, imported } = files();
    const [a, b] = [save("a/chat.json", ferry.slice(0, 4)), save("b/chat.json", tides.slice(0, 4))];
    await imported(a, b);
    expect(await imported(b)).toEqual([`${b}: 0`]);
  });

  it("is imported once if its file is named in two ways", async () => {
    const { save, imported } = files();
    const path = save("chat.json", ferry);
    expect(await imported(path, relative(".", path))).toEqual(["chat: 5"]);
  });

  it("stays apart from those that its file held before", async () => {
    const { save, imported } = files();
    const path = save("chat.json", ferry);
    await imported(path);
    expect(await imported(save("chat.json", tides))).toEqual([`${path}: 5`]);
    expect(await imported(save("chat.json", chat("Any seals?")))).toEqual([`${path}-2: 2`]);
  });

  it("is known again after it has grown or been edited", async () => {
    const { save, imported } = files();
    await imported(save("chat.json", ferry.slice(0, 2)));
    expect(await imported(save("chat.json", ferry))).toEqual(["chat: 3"]);
    const edited = ferry.with(4, { role: "assistant", content: "At ten." });
    expect(await imported(save("chat.json", edited))).toEqual(["chat: 1"]);
  });

  it("is known again after its file has gained a second one", async () => {
    const { save, imported } = files();
    await imported(save("log.jsonl", { messages: ferry }));
    expect(await imported(save("log.jsonl", { messages: ferry }, { messages: tides }))).toEqual(["log: 0", "log/2: 5"]);
  });

  it("has the name in an opener that an import gives it", async () => {
    expect((await run(["opener", files().save("chat.json", ferry)])).out).toContain('(session "chat")');
  });
});

it("names the line and the field of a faulty message", async () => {
  const { err } = await run(["compact", files().save("chat.jsonl", ferry[1], { role: "robot", content: "Beep." })]);
  expect(err).toContain("chat.jsonl: line 2, role: expected");
});
