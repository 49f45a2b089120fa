// Compacts a conversation into a small window, then recalls a detail that the summary left out.
import { readFileSync } from "node:fs";
import { createEngine } from "tidemark";

const messages = JSON.parse(readFileSync(new URL("conversation.json", import.meta.url), "utf8"));
const engine = await createEngine({ contextWindow: 6_000 });
const session = engine.session("ferry");

const turn = await session.prepare(messages);
const { tokensBefore, tokensAfter } = turn.compaction;
console.log(
  `${messages.length} messages (${tokensBefore} tokens) became ${turn.messages.length} (${tokensAfter} tokens).`,
);
console.log(`\n${turn.messages[1].content}\n`);

console.log(`The user now asks: ${messages.at(-1).content}`);
console.log(`Is the code still in the view? ${JSON.stringify(turn.messages).includes("7391") ? "Yes." : "No."}`);
const hits = await session.search("locker code");
const { id, snippet } = hits.find((hit) => hit.id < messages.length);
console.log(`The archive has it, in (#${id}): ${snippet}`);

await engine.close();
