// A stateless worker: it serves every session, turn by turn, and prints each turn that was acknowledged.
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { createEngine } from "tidemark";
import { postgresStore } from "tidemark/postgres";
import { conversation } from "./conversation.mjs";

const [url, length, ...ids] = process.argv.slice(2);
const pool = new pg.Pool({ connectionString: url }).on("error", () => {});

async function retrying(work) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (error.code !== "STORE_FAILED" || attempt === 600) throw error;
      console.log("retry");
      await setTimeout(100);
    }
  }
}

const engine = await retrying(() => createEngine({ contextWindow: 2_000, owner: "port", store: postgresStore(pool) }));
for (let count = 1; count <= Number(length); count += 2) {
  for (const id of ids) {
    await retrying(() => engine.session(id).prepare(conversation(id, count)));
    console.log(`${id} ${count}`);
  }
}
await engine.close();
await pool.end();
