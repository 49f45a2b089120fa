// One scripted conversation, and all that tidemark says in it, as text. It runs on every runtime.

const TOPICS = [
  (n) => [
    `Please move service ${n} to port ${5400 + n}. Never touch production.`,
    `Service ${n} is on port ${5400 + n}.`,
  ],
  (n) => [
    `Die Rechnung ${n} für Zürich muss bis März an die Straße ${n} gehen.`,
    `Erledigt: Größe ${n}, Übergabe folgt.`,
  ],
  (n) => [`请把数据库迁移到第${n}号服务器，不要删除备份。`, `数据库迁移完成，第${n}号服务器已经上线。`],
  (n) => [
    `Ship it 🚀👩‍👩‍👧‍👦 to İstanbul, locker ${7300 + n}, cafe\u0301 \ud83d`,
    `Shipped ✅ with parseHTTPHeader${n}.`,
  ],
];
const QUERIES = ["port 5404", "zurich strasse", "Rechnungen", "迁移", "istanbul locker", "🚀", "parse http header"];
const CALLS = [
  ["session_search", { query: "数据库" }],
  ["session_search", {}],
  ["lcm_grep", { query: "Größe", time_from: "7d" }],
  ["lcm_grep", { query: "locker \\d+", mode: "regex" }],
  ["lcm_recall", { query: "production port" }],
  ["lcm_expand", { store_id: 14 }],
  ["lcm_describe", {}],
  ["lcm_recent", { period: "7d" }],
  ["lcm_recent", { period: "seit 28. März" }],
  [
    "lcm_evidence_pack",
    {
      question: "Which port did service 4 get last Sunday?",
      baseline_refs: [{ exact_ref: "#18", quote: "port 5404" }],
    },
  ],
  ["lcm_inspect", {}],
];

function exchange(n) {
  const [request, answer] = TOPICS[n % TOPICS.length](n);
  const call = { name: "bash", arguments: JSON.stringify({ command: `./deploy.sh --step ${n}` }) };
  const lines = Array.from({ length: 12 }, (_, at) => `src/step${n}/part${at}.ts: ${(n * 7919 + at) % 997} ms`);
  return [
    { role: "user", content: request },
    { role: "assistant", content: null, tool_calls: [{ id: `call_${n}`, type: "function", function: call }] },
    { role: "tool", tool_call_id: `call_${n}`, content: `${lines.join("\n")}\n${n % 5 ? "ok" : "Error: 超时"}` },
    { role: "assistant", content: answer },
  ];
}

/** With a store, the engine is replaced halfway, so the second half rests on what was saved. */
export async function converse({ createEngine, brief }, store) {
  const messages = [{ role: "system", content: "You are a careful engineer." }];
  const now = () => Date.UTC(2026, 2, 28, 23) + messages.length * 600_000;
  const open = async () => {
    const engine = await createEngine({
      contextWindow: 3_000,
      owner: "ada",
      tools: "all",
      ignoreSessions: ["cron:*"],
      timeZone: "Europe/Berlin",
      now,
      store,
    });
    return [engine, engine.session("Umzug 搬家")];
  };
  let [engine, session] = await open();
  const said = { turns: [], hits: [], replies: [] };
  for (let n = 0; n < 32; n++) {
    if (store && n === 16) [engine, session] = await engine.close().then(open);
    const [request, ...rest] = exchange(n);
    messages.push(request);
    const turn = await session.prepare(messages);
    said.turns.push(turn);
    await session.observe({ prompt_tokens: turn.fill.tokens + 7, completion_tokens: 40 });
    messages.push(...rest);
  }
  await session.record(messages);
  for (const query of QUERIES) said.hits.push(await session.search(query));
  for (const [name, args] of CALLS)
    said.replies.push(await session.tools.find((tool) => tool.name === name).execute(args));
  Object.assign(said, { opener: await session.opener(), original: await session.read(14), brief: brief(messages) });
  await engine.close();
  return JSON.stringify(said, null, 1);
}
