import { readFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";

const { CORPUS } = process.env;
const isAbsent = !CORPUS;
const corpus = (name) => JSON.parse(readFileSync(`${CORPUS}/${name}`, "utf8"));

if (isAbsent) console.warn(`The tools are not tried on recorded conversations: set CORPUS to their folder.`);

/** Two friends over several months, and a customer with an airline's agent. */
async function recorded() {
  /** The friends' messages, each with its day. Expectations are worked out from these, apart from the engine. */
  const turns = [];
  const { createEngine } = await import("../../../dist/index.js");
  let now = 0;
  const engine = await createEngine({ contextWindow: 200_000, owner: "ada", tools: "all", now: () => now });
  const [friends, airline] = [engine.session("friends"), engine.session("airline")];
  const { conversation } = corpus("locomo.json")[0];
  const history = () => turns.map(({ role, content }) => ({ role, content }));
  for (let visit = 1; conversation[`session_${visit}`]; visit++) {
    now = Date.parse(`${conversation[`session_${visit}_date_time`].split(" on ")[1]} 12:00 UTC`);
    for (const { speaker, text } of conversation[`session_${visit}`]) {
      const role = speaker === conversation.speaker_a ? "user" : "assistant";
      turns.push({
        id: turns.length + 1,
        role,
        speaker,
        content: `${speaker}: ${text}`,
        day: new Date(now).toJSON().slice(0, 10),
      });
    }
    await friends.record(history());
  }
  await friends.compact(history());
  const bookings = corpus("airline-openai-chat.json");
  await airline.record(bookings);
  return { engine, friends, airline, turns, bookings };
}

const { engine, friends, airline, turns, bookings } = isAbsent ? {} : await recorded();

describe.skipIf(isAbsent)("every tool, on recorded conversations", () => {
  const call = async (session, name, args = {}) =>
    JSON.parse(await session.tools.find((tool) => tool.name === name).execute(args));
  const ref = (turn) => `#${turn.id}`;
  const stored = (exactRef) => {
    const [id, start, end] = exactRef.match(/\d+/g).map(Number);
    return turns[id - 1].content.slice(start, end);
  };
  /** A word that only one turn holds, with that turn. */
  const rare = () => {
    const holders = (word) => turns.filter(({ content }) => content.toLowerCase().includes(word.slice(0, 6)));
    const word = turns
      .slice(20)
      .flatMap(({ content }) => content.match(/\b[a-z]{9,}\b/g) ?? [])
      .find((each) => holders(each).length === 1);
    return { word, turn: holders(word)[0] };
  };

  afterAll(() => engine.close());

  const checks = {
    async session_search(ask) {
      const { word, turn } = rare();
      expect(JSON.stringify(await ask({ query: word }, airline))).toContain(`friends${ref(turn)}`);
    },
    async lcm_grep(ask) {
      const { word, turn } = rare();
      expect((await ask({ query: word, mode: "phrase" })).results).toMatchObject([{ store_id: ref(turn) }]);
    },
    async lcm_recall(ask) {
      const { word, turn } = rare();
      const { results } = await ask({ query: word, include: "verbatim" }, airline);
      expect(results[0].store_id).toBe(`friends${ref(turn)}`);
    },
    async lcm_expand(ask) {
      expect((await ask({ store_id: "(#3)" })).content).toBe(turns[2].content);
    },
    async lcm_describe(ask) {
      const { messages, top_nodes } = await ask({});
      expect([messages, top_nodes[0].messages]).toEqual([turns.length, expect.stringMatching(/^#1–/)]);
    },
    async lcm_expand_query(ask) {
      const { word, turn } = rare();
      expect((await ask({ prompt: `What about ${word}?` })).passages[0].store_id).toBe(ref(turn));
    },
    async lcm_load_session(ask) {
      const { messages } = await ask({ session_id: "friends", after_store_id: 10, limit: 3 }, airline);
      expect(messages.map(({ content }) => content)).toEqual(turns.slice(10, 13).map(({ content }) => content));
    },
    async lcm_status(ask) {
      expect(JSON.stringify(await ask({}))).toContain(`"messages":${turns.length}`);
    },
    async lcm_inspect(ask) {
      expect((await ask({})).compactions).toHaveLength(1);
    },
    async lcm_doctor(ask) {
      expect(await ask({})).toMatchObject({ healthy: true, messages: turns.length });
    },
    async lcm_recent(ask) {
      const july = turns.filter(({ day }) => day.startsWith("2023-07"));
      const [month] = (await ask({ period: "im Juli", level: "month" })).sections;
      expect(month.messages).toBe(`${ref(july[0])}–${ref(july.at(-1))}`);
      expect(Object.keys(month.days)).toEqual([...new Set(july.map(({ day }) => day))]);
      const cited = Array.from(month.summary.matchAll(/\(#(\d+)\)/g), ([, id]) => turns[id - 1].day);
      expect(Object.keys(month.days)).toEqual(expect.arrayContaining(cited));
      expect(new Set(cited).size).toBeGreaterThan(Object.keys(month.days).length / 2);
    },
    async lcm_query_state(ask) {
      const { claims } = await ask({ subject_key: `person:${turns[0].speaker}`, as_of: "2023-06-30" });
      expect(claims.length).toBeGreaterThan(5);
      for (const { exact_ref, quote, time } of claims)
        expect([stored(exact_ref), time < "2023-07"]).toEqual([quote, true]);
    },
    async lcm_compute(ask) {
      // A fare that the agent quoted as two legs and their total.
      const amounts = ({ content }) => content?.match(/\$\d+/g) ?? [];
      const index = bookings.findIndex((message) => amounts(message).length === 3 && /total/i.test(message.content));
      const [first, second, total] = amounts(bookings[index]);
      const operands = [first, second].map((quote) => ({ store_id: index + 1, quote }));
      const { unit, result } = await ask({ question: "What do both legs cost in total?", operands }, airline);
      expect(unit + result).toBe(total);

      const turn = turns.find(({ content }) => content.includes("yesterday"));
      const since = { question: "How many days ago?", operands: [{ store_id: turn.id, quote: "yesterday" }] };
      expect(Number((await ask(since)).result)).toBe(
        (Date.parse(turns.at(-1).day) - Date.parse(turn.day)) / 86_400_000 + 1,
      );
    },
    async lcm_evidence_pack(ask) {
      const { word, turn } = rare();
      const baseline_refs = [ref(turn), { exact_ref: ref(turn), quote: word }, { exact_ref: "#1", quote: word }];
      expect(await ask({ question: word, baseline_refs })).toMatchObject({
        evidence: [{ quote: turn.content, time: `${turn.day}T12:00:00+00:00` }],
        duplicates: 1,
        rejected: [{ item: 3 }],
      });
    },
    async lcm_compile_evidence(ask) {
      const { word, turn } = rare();
      const { grade, evidence } = await ask({ question: `What about ${word}?`, mode: "auto" });
      expect([grade, evidence[0].exact_ref.split(":")[0]]).toEqual(["words_covered", ref(turn)]);
      const proposal = { selections: evidence.map(({ exact_ref, quote }) => ({ exact_ref, quote, role: turn.role })) };
      expect((await ask({ question: word, proposal })).grade).toBe("sufficient");
    },
    async lcm_retrieve(ask) {
      const { word, turn } = rare();
      const { retrieval_id } = await ask({ action: "start", question: word, requirements: [{ slot_id: "place" }] });
      const { results } = await ask({
        action: "search",
        retrieval_id,
        tool_args: { query: word, include: "verbatim" },
      });
      const resolved_slots = [{ slot_id: "place", evidence_refs: [results.results[0].store_id] }];
      expect(await ask({ action: "finish", retrieval_id, resolved_slots }, engine.session("friends"))).toMatchObject({
        status: "complete",
        evidence: [{ quote: turn.content }],
      });
    },
  };

  it("leaves no tool out", () => {
    expect(Object.keys(checks).sort()).toEqual(friends.tools.map(({ name }) => name).sort());
  });

  it.each(Object.keys(checks))("%s", (name) => checks[name]((args, session = friends) => call(session, name, args)));
});
