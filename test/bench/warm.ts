// Warm compaction against a cold summary, on a llama-server that this script starts on loopback.
//   npx tsx test/bench/warm.ts <llama-server> <model.gguf> [rounds]
// It measures speed, not quality. A grammar holds the small model to the five headings; the cold summary is made to
// write exactly as many tokens.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:net";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { openAiSummarizer } from "../../adapters/models/openai-summarizer.js";
import { createEngine } from "../../src/entries/index.js";

const [binary, model, rounds = "28"] = process.argv.slice(2);
if (!binary || !model) {
  console.error("usage: tsx test/bench/warm.ts <llama-server> <model.gguf> [rounds]");
  process.exit(2);
}

const WINDOW = 8192;
const TARGETS = { cached: 0.999, speedUp: 4 };
const HEADINGS = ["Goal", "User instructions", "Current state", "Key facts", "Next step"];
const GRAMMAR = `root ::= ${HEADINGS.map((heading) => `"## ${heading}\\n" line`).join(" ")}\nline ::= [A-Z] [^\\n#]{60,100} "\\n"`;
const SERVICES = ["billing", "search", "mail", "login", "reports", "uploads", "audit"];

const history = [
  { role: "system", content: "You help an engineer move services to a new cluster." },
  ...Array.from({ length: Number(rounds) }, (_, n) => {
    const service = `${SERVICES[n % SERVICES.length]}-${n}`;
    return [
      {
        role: "user",
        content: `Move the ${service} service next. It listens on port ${8000 + n * 7}, and its owners want the old instance kept for a week. Tell me if the health checks change.`,
      },
      {
        role: "assistant",
        content: `I moved ${service} and updated deploy/${service}.yaml. The health check now answers in ${20 + ((n * 13) % 70)} ms. The old instance is still running, and traffic goes to the new one. Nothing else needed a change.`,
      },
    ];
  }).flat(),
  { role: "user", content: "Which service should go next?" },
];

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
// On a processor, flash attention makes each output token several times slower.
const flags = `--flash-attn off --host 127.0.0.1 --port ${port} --ctx-size ${WINDOW} --parallel 1 -t 1 -tb 1`;
// A BLAS library has threads of its own.
const env = { ...process.env, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
const server = spawn(binary, ["--model", model, ...flags.split(" ")], { env, stdio: ["ignore", "ignore", "pipe"] });
process.once("SIGTERM", () => server.kill());
let log = "";
server.stderr.on("data", (data) => {
  log = (log + data).slice(-2000);
});
await once(server, "spawn");

async function untilReady() {
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode !== null) throw new Error(`llama-server stopped:\n${log}`);
    await sleep(200);
  }
}

/** Node's `fetch` gives up after five minutes, which one slow core can need. */
async function patientFetch(url, { method, body, signal }) {
  const [response] = await once(request(url, { method, signal, agent: false }).end(body), "response");
  return new Response(await text(response), { status: response.statusCode });
}

async function chat(messages, fields, signal) {
  const body = JSON.stringify({ messages, temperature: 0, ...fields });
  const response = await patientFetch(`${origin}/v1/chat/completions`, { method: "POST", body, signal });
  if (!response.ok) throw new Error(await response.text());
  const { choices, usage } = await response.json();
  return { text: choices[0].message.content, finish: choices[0].finish_reason, usage };
}

async function open(options) {
  const settings = {
    contextWindow: WINDOW,
    compaction: { threshold: 1, tailMessages: 1 },
    ladder: { timeoutMs: 36e5 },
  };
  return (await createEngine({ ...settings, ...options })).session("bench");
}

/** The processor seconds of the server and of this process, where the system tells. Other load does not blur them. */
function cpuSeconds() {
  const stat = `/proc/${server.pid}/stat`;
  if (!existsSync(stat)) return Number.NaN;
  const [user, system] = readFileSync(stat, "utf8").split(") ").at(-1).split(" ").slice(11, 13).map(Number);
  const own = process.cpuUsage();
  return (user + system) / 100 + (own.user + own.system) / 1e6;
}

async function secondsFor(method, compact) {
  const [start, cpuStart] = [performance.now(), cpuSeconds()];
  const { compaction } = await compact();
  if (compaction?.method !== method || compaction.fallbacks) throw new Error(JSON.stringify(compaction));
  return { wall: (performance.now() - start) / 1000, cpu: cpuSeconds() - cpuStart };
}

const cachedOf = (usage) => usage.prompt_tokens_details.cached_tokens;
const show = (name, seconds, usage) =>
  console.log(
    `${name}: ${seconds.wall.toFixed(1)} s (processor: ${seconds.cpu.toFixed(1)} s); ${usage.prompt_tokens} tokens in (${cachedOf(usage)} cached), ${usage.completion_tokens} out`,
  );

try {
  await untilReady();
  console.log(`${basename(model)}, one thread`);
  const session = await open({ strategy: "warm" });
  const previous = await chat((await session.prepare(history)).messages, { max_tokens: 12 });
  await session.observe(previous.usage);
  const messages = [...history, { role: "assistant", content: previous.text }, { role: "user", content: "Go ahead." }];

  let warm = { text: "", finish: "", usage: undefined };
  const resend = async (sent, signal) => {
    warm = await chat(sent, { grammar: GRAMMAR }, signal);
    return warm;
  };
  const warmSeconds = await secondsFor("warm", () => session.compact(messages, { resend }));
  show("warm", warmSeconds, warm.usage);

  let cold = { text: "", usage: undefined };
  const body = { temperature: 0, ignore_eos: true, max_tokens: warm.usage.completion_tokens };
  const summarize = openAiSummarizer({ baseUrl: `${origin}/v1`, model: basename(model), body, fetch: patientFetch });
  // Its length is forced, so its finish reason says nothing.
  const summarizer = async (prompt, signal) => {
    cold = await summarize(prompt, signal);
    return cold.text;
  };
  const other = await open({ strategy: "auxiliary", summarizers: [summarizer] });
  await other.prepare(history);
  const coldSeconds = await secondsFor("auxiliary", () => other.compact(messages));

  const before = previous.usage.prompt_tokens;
  const cached = Math.min(1, cachedOf(warm.usage) / before);
  const [wall, cpu] = [coldSeconds.wall / warmSeconds.wall, coldSeconds.cpu / warmSeconds.cpu];
  show("cold", coldSeconds, cold.usage);
  console.log(`cached: ${(cached * 100).toFixed(2)}% of the previous request's ${before} tokens`);
  console.log(`speed-up: ${wall.toFixed(1)}x (processor: ${cpu.toFixed(1)}x); this shows speed, not quality`);
  if (cached < TARGETS.cached || (cpu || wall) < TARGETS.speedUp) {
    console.error(`Below the targets: ${TARGETS.cached * 100}% cached and ${TARGETS.speedUp}x.`);
    process.exitCode = 1;
  }
} finally {
  server.kill();
}
