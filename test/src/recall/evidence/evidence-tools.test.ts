import { describe, expect, it } from "vitest";
import { call, pages } from "../../tools/support.js";
import { cite, moving } from "./support.js";

const { engine, session } = await moving();
const quotes = (spans) => spans.map(({ quote }) => quote);

describe("lcm_evidence_pack", () => {
  const pack = (baseline_refs, more = {}, from = session) =>
    call(from, "lcm_evidence_pack", { question: "What is the moving budget?", baseline_refs, ...more });

  it("gives spans as stored, oldest first and once, and names those that do not hold", async () => {
    const reply = await pack([cite(8, "would be €89.95"), cite(3, "3000 euros"), "#3", "(#3)", cite(3, "4000"), "#77"]);
    expect(reply.evidence).toMatchObject([
      { exact_ref: "#3:0-57", role: "user", time: "2025-02-24T11:00:00+01:00" },
      { quote: "would be **€89.95" },
    ]);
    expect([reply.duplicates, reply.rejected.map(({ item }) => item)]).toEqual([2, [5, 6]]);
  });

  it("reaches the owner's other sessions, and nobody else's", async () => {
    expect((await pack(["move#4"], {}, engine.session("other"))).evidence[0].exact_ref).toBe("move#4:0-6");
    expect(await pack(["move#4"], {}, engine.session("other", { owner: "bob" }))).toMatchObject({
      evidence: [],
      rejected: [{ reason: expect.stringContaining("no session") }],
    });
  });

  it("keeps to its budgets, page by page", async () => {
    const budgets = { max_refs: 1, max_quote_chars: 25, max_retrieval_calls: 1 };
    const replies = await pages(session, "lcm_evidence_pack", {
      question: "moving budget",
      baseline_refs: [3],
      budgets,
    });
    expect(replies.map(({ evidence }) => evidence)).toMatchObject([
      [{ exact_ref: "#3:0-25", cut: true }],
      [{ exact_ref: "#9:0-25", found_by_search: true }],
    ]);
  });

  it("computes only if every citation holds", async () => {
    const costs = [cite(5, "1.249,90 €", { value: 1249.9 }), cite(5, "80,10 Euro", { value: 80.1 })];
    expect((await pack(costs, { question: "Total?" })).computation.result).toBe("1330.00");
    expect((await pack([...costs, cite(5, "7 €", { value: 7 })], { question: "Total?" })).computation).toBeUndefined();
  });
});

describe("lcm_compile_evidence", () => {
  const propose = (selections, more = {}, args = {}) =>
    call(session, "lcm_compile_evidence", { question: "Budget?", proposal: { selections, ...more }, ...args });
  const before = cite(3, "moving budget is 3000 euros", { facet: "budget", value: 3000, role: "user" });
  const after = cite(9, "moving budget is 3500 euros", { facet: "budget", value: "3500", claim_id: "new" });

  it("grades a proposal by what holds", async () => {
    expect(await propose([after])).toMatchObject({ grade: "sufficient", claims: [{ claim_id: "new" }] });
    expect(await propose([after], { requested_facets: ["date"] })).toMatchObject({
      grade: "partial",
      missing_facets: ["date"],
    });
    expect(await propose([before, after])).toMatchObject({
      grade: "conflicted",
      claims: [{ may_conflict_with: ["#9:16-43"] }, { may_conflict_with: ["#3:4-31"] }],
    });
    expect((await propose([before, after], {}, { question_date: "2025-03-01" })).grade).toBe("partial");
    const costs = [cite(5, "Spedition verlangt 1.249,90 €", { entity: "Spedition", value: 1249.9 })];
    costs.push(cite(5, "Kartons kosten 80,10 Euro", { entity: "Kartons", value: 80.1 }));
    expect((await propose(costs)).grade).toBe("sufficient");
  });

  it.each([
    { value: 3400 },
    { unit: "km" },
    { role: "assistant" },
    { entity: "Bob" },
    { date: "2025-01-01" },
    { source: "cli" },
  ])("rejects a claim with a wrong %j", async (wrong) => {
    expect(await propose([{ ...after, ...wrong }])).toMatchObject({ grade: "unknown", rejected: [{ item: 1 }] });
  });

  it("finds evidence by itself, and never calls that sufficient", async () => {
    const auto = (question, more = {}) => call(session, "lcm_compile_evidence", { question, mode: "auto", ...more });
    expect((await auto("What is the moving budget?")).grade).toBe("conflicted");
    expect(await auto("What is the moving budget?", { question_date: "2025-03-01" })).toMatchObject({
      grade: "words_covered",
      evidence: [{ quote: "The moving budget is 3000 euros." }],
    });
    expect(await auto("Which colour is the attic?")).toMatchObject({ grade: "partial", missing_words: ["colour"] });
    expect((await auto("Who is the dentist?")).grade).toBe("unknown");
    expect((await auto("Who?", { mode: "proposal" })).error).toContain("Pass proposal");
  });
});

describe("lcm_query_state", () => {
  const state = async (args) => (await call(session, "lcm_query_state", args)).claims;

  it("keeps both sides of a conflict, newest first, and knows what was known when", async () => {
    expect(await state({ subject_key: "project:moving_budget" })).toMatchObject([
      { quote: "Correction: the moving budget is 3500 euros.", may_conflict_with: ["#3:0-32"] },
      { exact_ref: "#3:0-32", kind: "fact", may_conflict_with: ["#9:0-44"] },
    ]);
    const home = { subject_key: "user:self", predicate_key: "lives_in" };
    expect(await state(home)).toMatchObject([{ quote: "I live in Leipzig now.", may_conflict_with: ["#1:0-18"] }, {}]);
    for (const as_of of ["2025-03-29", "2025-03-30T11:59:00+02:00", "February", 1741000000])
      expect(quotes(await state({ ...home, as_of }))).toEqual(["I live in Hamburg."]);
    expect(await state({ ...home, as_of: "2025-03-30" })).toHaveLength(2);
  });

  it("sorts claims into kinds, and leaves questions out", async () => {
    expect(quotes(await state({ subject_key: "user:self", kinds: "preference" }))).toEqual([
      "I prefer a morning slot.",
    ]);
    expect((await state({ subject_key: "assistant:self" })).map(({ kind }) => kind)).toEqual([
      "commitment",
      "recommendation",
    ]);
    expect(await state({ subject_key: "budget", speaker_role: "assistant" })).toEqual([]);
    expect((await call(session, "lcm_query_state", { subject_key: "sofa", as_of: "once" })).error).toMatch(/^as_of/);
  });
});

describe("lcm_retrieve", () => {
  const start = {
    action: "start",
    question: "What do movers and boxes cost in total?",
    requirements: [{ slot_id: "costs", minimum_refs: 2 }, { slot_id: "piano" }],
  };
  const search = (query) => ({ action: "search", retrieval_id: "r1", tool_args: { query } });
  const opened = async () => {
    const setup = await moving();
    const step = (args, owner = "ada") => call(setup.engine.session("move", { owner }), "lcm_retrieve", args);
    await step(start);
    return { ...setup, step };
  };

  it("tracks what is missing across requests, and finishes with checked evidence", async () => {
    const { step } = await opened();
    expect((await step(search("Spedition"))).results.results[0].store_id).toBe("#5");
    const resolve = (...evidence_refs) =>
      step({ action: "status", resolved_slots: [{ slot_id: "costs", evidence_refs }] });
    expect((await resolve("#5:23-33", "#5:23-33")).missing).toMatchObject([{ refs_needed: 1 }, { slot_id: "piano" }]);
    expect((await resolve("#55")).error).toContain("no message #55");
    expect((await resolve(cite(5, "80,10 Euro"))).missing).toMatchObject([{ slot_id: "piano" }]);
    expect((await step({ action: "finish", computation: { operands: [cite(5, "9 €")] } })).error).toContain(
      "Operand 1",
    );
    const last = await step({ action: "finish", computation: { operands: ["#5:23-33", cite(5, "80,10")] } });
    expect([last.status, quotes(last.evidence), last.computation.result]).toEqual([
      "incomplete",
      ["1.249,90 €", "80,10 Euro"],
      "1330.00",
    ]);
    expect((await step(search("piano"))).error).toContain("no open retrieval");
  });

  it("allows three searches, also side by side, and counts no mistake", async () => {
    const { step } = await opened();
    expect((await step({ ...search("van"), tool: "lcm_recent" })).error).toContain("period is required");
    expect((await step({ ...search("van"), missing_slot: "harp" })).error).toContain("costs, piano");
    expect((await step(search("van"))).searches_left).toBe(2);
    expect((await step(search("van"))).error).toContain("made already");
    const replies = await Promise.all(["sofa", "keys", "lease"].map((query) => step(search(query))));
    expect(replies.flatMap(({ error }) => error ?? [])).toEqual([expect.stringContaining("All 3 searches")]);
  });

  it("is out of other owners' reach, and bounded in number and time", async () => {
    const { step, clock } = await opened();
    const status = { action: "status", retrieval_id: "r1" };
    expect((await step(status, "bob")).error).toContain("no open retrieval");
    for (let count = 0; count < 4; count++) await step(start);
    expect((await step({ action: "abandon", retrieval_id: "r5" })).status).toBe("abandoned");
    expect((await step(status)).error).toContain("Open: r2, r3, r4.");
    clock.now += 3_600_001;
    expect((await step(status)).error).toContain('Use action "start"');
  });

  it("ends with its session", async () => {
    const { step, engine } = await opened();
    await engine.delete({ id: "move" });
    expect((await step({ action: "status", retrieval_id: "r1" })).error).toContain("no open retrieval");
  });
});
