// How far `turn.fill` is from the provider's next count, as a share of the real growth between the two requests.
// Usage: tsx test/bench/estimator.ts <folder of recorded sessions>
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readRecording } from "../../adapters/formats/recorded/read-recording.js";
import { createEngine } from "../../src/entries/index.js";

/** The first pairs of each session only calibrate. */
const WARM_UP = 3;

/** Replays a session through an engine. A pair counts if the prompt grew, with one model and no compaction between. */
async function replay({ messages, format, requests, compactions }, knowsReply) {
  const engine = await createEngine({ contextWindow: 1e9, archive: false, notices: { enabled: false } });
  const session = engine.session("replay");
  const errors = [];
  for (const [index, { before, model, prompt, reply }] of requests.entries()) {
    const start = compactions.findLast((compaction) => compaction.before <= before)?.before ?? 0;
    const { fill } = await session.prepare(messages.slice(start, before), { format, model });
    await session.observe({ prompt_tokens: prompt, completion_tokens: knowsReply ? reply : undefined });
    const last = requests[index - 1];
    if (last && last.before >= start && last.model === model && prompt > last.prompt) {
      errors.push({
        ofGrowth: Math.abs(fill.tokens - prompt) / (prompt - last.prompt),
        ofPrompt: Math.abs(fill.tokens - prompt) / prompt,
      });
    }
  }
  await engine.close();
  return errors.slice(WARM_UP);
}

function quantile(errors, key, share) {
  const sorted = errors.map((error) => error[key]).sort((a, b) => a - b);
  return sorted.length > 0 ? `${(100 * sorted[Math.floor(share * (sorted.length - 1))]).toFixed(1)}%` : "-";
}

const row = (name, told, untold) =>
  `| ${name} | ${told.length} | ${quantile(told, "ofGrowth", 0.5)} | ${quantile(told, "ofGrowth", 0.9)} | ${quantile(untold, "ofGrowth", 0.5)} | ${quantile(told, "ofPrompt", 0.9)} |`;

const folder = process.argv[2];
if (!folder) throw new Error("Pass a folder of recorded sessions.");
const files = readdirSync(folder, { recursive: true }).filter((file) => /\.jsonl?$/.test(file));
const all = { told: [], untold: [] };
console.log("| session | pairs | median | p90 | median without the reply's count | p90, as a share of the prompt |");
console.log("|---|--:|--:|--:|--:|--:|");
for (const file of files.sort()) {
  const recording = readRecording(readFileSync(join(folder, file), "utf8"));
  for (const session of recording.right?.sessions.filter(({ requests }) => requests.length > WARM_UP + 1) ?? []) {
    const [told, untold] = [await replay(session, true), await replay(session, false)];
    console.log(row(file, told, untold));
    all.told = all.told.concat(told);
    all.untold = all.untold.concat(untold);
  }
}
console.log(row("all", all.told, all.untold));
