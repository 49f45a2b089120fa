import { expect, test } from "vitest";
import { chat, mapSink, start, wordsOf } from "./support.js";

async function written() {
  const made = mapSink();
  const started = await start({ sink: made.sink, partChars: 2_000 });
  for (const count of [21, 41]) await started.engine.session("a").compact(chat(count));
  return { ...made, ...started, whole: wordsOf(await started.read("a")) };
}

test("every block that is removed or edited is named, and no edited wording is returned", async () => {
  const { blocks, read, whole } = await written();
  expect(blocks.size).toBeGreaterThan(8);
  for (const [id, block] of [...blocks]) {
    const isHead = block.kind === "head";
    blocks.delete(id);
    expect((await read("a")).problems).toMatchObject([{ code: "BLOCK_MISSING", block: isHead ? block.title : id }]);

    blocks.set(id, { ...block, content: block.content.replace("e", "E") });
    const chain = await read("a");
    expect(chain.problems).toMatchObject([{ code: isHead ? "BLOCK_INVALID" : "BLOCK_ALTERED", block: id }]);
    expect(whole).toEqual(expect.arrayContaining(wordsOf(chain)));
    expect(wordsOf(chain).length).toBeGreaterThan(0);
    blocks.set(id, block);
  }
});

test("a head that was put back to an earlier one is found out", async () => {
  const { blocks, puts, ofKind, read } = await written();
  blocks.set(
    ofKind("head")[0].id,
    puts.find(({ kind }) => kind === "head"),
  );
  expect((await read("a")).problems).toMatchObject([{ code: "HEAD_BEHIND", block: ofKind("manifest")[1].id }]);
});

test("a head that leads to another owner's manifest gives none of its wording", async () => {
  const { blocks, ofKind, engine, read } = await written();
  await engine.session("a", { owner: "bob" }).compact(chat(21, "bob's"));
  const [ours, theirs] = ofKind("head");
  const content = JSON.stringify({ ...JSON.parse(ours.content), latest: JSON.parse(theirs.content).latest });
  blocks.set(ours.id, { ...ours, content });
  const chain = await read("a");
  expect(chain.problems).toMatchObject([{ code: "BLOCK_INVALID" }]);
  expect(JSON.stringify(chain)).not.toContain("bob's");
});

test("a damaged head is not written over until it is removed", async () => {
  const { blocks, ofKind, engine, read } = await written();
  const [head] = ofKind("head");
  blocks.set(head.id, { ...head, content: "{" });
  expect((await engine.session("a").compact(chat(61))).warnings[0].message).toMatch(/is damaged; remove it/);
  blocks.delete(head.id);
  expect((await engine.session("a").compact(chat(81))).warnings).toEqual([]);
  expect(await read("a")).toMatchObject({ problems: [], checkpoints: [{}, {}, {}, {}] });
});

test("a session without checkpoints has an empty chain, and a sink that hangs is an error", async () => {
  const empty = { rootId: "a", head: undefined, checkpoints: [], problems: [] };
  expect(await (await start({})).read("a")).toEqual(empty);
  const { read } = await start({ sink: mapSink(() => new Promise(() => {})).sink, timeoutMs: 20 });
  await expect(read("a")).rejects.toMatchObject({ code: "CHECKPOINT_FAILED" });
});
