// Runs the provider for a test in another process or language: node serve.mjs '{"steps": 200}'
// Prints one line of JSON with its URL and the script, and stops when its standard input closes.
import { ANSWER, inspect, startProvider, TASK, workTool } from "./index.mjs";

const options = JSON.parse(process.argv[2] ?? "{}");
const provider = await startProvider(options);
const shards = Array.from({ length: options.steps ?? 200 }, (_, index) => index + 1);
/** The work tool's output, by `${shard}/${replica}`. */
const outputs = Object.fromEntries(
  shards.flatMap((shard) => [1, 2].map((replica) => [`${shard}/${replica}`, inspect({ shard, replica })])),
);
console.log(JSON.stringify({ url: provider.url, task: TASK, answer: ANSWER, workTool, outputs }));
process.stdin.on("end", provider.close).resume();
