import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { limits } from "../../../core/limits.js";
import { assistant, chat, exchange, filler, open, user } from "../tools/support.js";

const engine = await open();
afterAll(() => engine.close());
let sessions = 0;
async function holding(messages, options?) {
  const session = engine.session(`s${++sessions}`, options);
  await session.record(messages);
  return session;
}
const ids = async (session, query, options?) => (await session.search(query, options)).map(({ id }) => id);

describe("what is found", () => {
  it.each([
    ["We deployed twice.", "deploying"],
    ["She bought a kayak.", "buy"],
    ["Die Rechnungen fehlen.", "Rechnung"],
    ["Meet at the Café Zürich.", "zurich cafe"],
    ["Cafe\u0301 au lait", "CAFÉ"],
    ["Die Straße ist gesperrt.", "STRASSE"],
    ["我们明天迁移数据库。", "迁移"],
    ["我家的猫很胖", "猫"],
    ["使用Redis缓存", "redis"],
    ["ﾃﾞｰﾀを保存する", "データ"],
    ["내일 데이터베이스를 옮깁니다", "데이터베이스"],
    ["Сервер упал", "сервер"],
    ["call parseHTTPHeader now", "header"],
    ["call parseHTTPHeader now", "parse_http_header"],
    ["set MAX_RETRY_COUNT", "maxretrycount"],
    ["see src/billing/invoice.test.ts:40", "invoice.test.ts"],
    ["the wrong-book error", "a OR wrong-book"],
    ["to be or not to be", "not to be"],
    ["shipped 🚀", "🚀"],
    [`digest ${"ab12".repeat(32)}`, "ab12".repeat(32)],
  ])("%s by %s", async (text, query) => {
    expect((await ids(await holding(chat("Hello.", "Good morning.", text)), query))[0]).toBe(3);
  });

  it("finds tool output and arguments, behind JSON's escapes too", async () => {
    const session = await holding([
      user("Go."),
      ...exchange("1", "write", { text: "first\nlighthouse" }, '{"city":"M\\u00fcnchen"}'),
    ]);
    expect([await ids(session, "lighthouse"), await ids(session, "München")]).toEqual([[2], [3]]);
  });

  it("returns nothing that lacks every word", async () => {
    const session = await holding(chat("Where is the ladder?", "In the shed."));
    expect([await ids(session, "ladder"), await ids(session, "what is the zebra")]).toEqual([[1], []]);
  });
});

describe("ranking", () => {
  it("puts a phrase above hundreds of texts that scatter and repeat its words", async () => {
    const scattered = Array.from({ length: 300 }, (_, n) => `pool ${n} pool, the connection ${n} connection`);
    const session = await holding(
      chat("After lunch we noticed that the connection pool was exhausted once more.", ...scattered),
    );
    expect((await ids(session, "connection pool"))[0]).toBe(1);
  });

  it.each(["wrong-book", "10.0.3.7", "user_id"])("puts %s above its parts", async (name) => {
    const parts = name.split(/[-._]/).reverse().join(" and ");
    expect(
      (await ids(await holding(chat(`It says ${name} in the long report from Monday.`, parts, parts, parts)), name))[0],
    ).toBe(1);
  });

  it("finds a sentence buried in a long message, and shows it", async () => {
    const padding = "Nothing of note happened on that long day. ".repeat(500);
    const others = ["the backup failed", "a key question", "the vault is cold"].flatMap((text) => [
      text,
      "Yes.",
      "So?",
      "Well.",
    ]);
    const session = await holding(chat(`${padding}The backup key is in vault 9. ${padding}`, "Ok.", "Hm.", ...others));
    const [hit] = await session.search("vault with the backup key");
    expect(hit).toMatchObject({ id: 1, snippet: expect.stringContaining("The backup key is in vault 9.") });
    expect(hit.snippet.length).toBeLessThanOrEqual(302);
  });

  it("ranks an answer by its question, but after it", async () => {
    const session = await holding([
      ...chat("Which colour for the garden fence?", "Green is the colour."),
      ...filler(8),
      user("Red is the colour."),
    ]);
    expect(await ids(session, "garden fence colour")).toEqual([1, 2, 11]);
  });

  it("favours the speaker that the query names over one who mentions them", async () => {
    const session = await holding([
      user("Mira: I play chess."),
      assistant("Ok."),
      ...filler(8),
      user("Jon: Mira, I play chess."),
    ]);
    expect(await ids(session, "Does Mira like chess?")).toEqual([1, 11]);
  });

  it("spans an owner's sessions, and is not moved by another's", async () => {
    const first = await holding(chat("The heron left.", "So it did."), { owner: "ada" });
    const second = await holding(chat("A heron came."), { owner: "ada" });
    const before = await first.search("heron left", { scope: "all" });
    expect(before.map(({ sessionId }) => sessionId)).toEqual([first.id, second.id]);
    await holding(chat("heron", "heron left", "heron"), { owner: "bob" });
    expect(await first.search("heron left", { scope: "all" })).toEqual(before);
    await holding(chat("heron"));
    expect(await ids(await holding(chat("Hi.")), "heron", { scope: "all" })).toEqual([]);
  });
});

describe("bad input", () => {
  it("lets no query text throw", async () => {
    const session = await holding(chat('a "b" OR (c*', "数据 é 😀"));
    const unit = fc.oneof(
      fc.constantFrom(...'"“*()-_.\\ \0\ud800\u0301数😀', "OR", "NEAR"),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.string({ unit }), async (query) => {
        for (const { score, snippet } of await session.search(query))
          expect(score > 0 && snippet.isWellFormed()).toBe(true);
      }),
      { numRuns: 300 },
    );
  });

  it("refuses what is no query, too long a query and wrong options", async () => {
    const session = await holding(chat("Hi."));
    await expect(session.search("a".repeat(limits.queryChars + 1))).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
    await expect(session.search(undefined)).rejects.toMatchObject({ code: "INVALID_OPTION" });
    await expect(session.search("hi", { scope: "world" })).rejects.toThrow(/scope: expected one of/);
  });
});
