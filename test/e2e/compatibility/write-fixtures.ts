// After a build: `tsx test/e2e/compatibility/write-fixtures.ts` adds what is new in the public API to its fixture.
// It never removes a line, and writes the stored fixture only if there is none.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publicApi } from "./public-api.js";
import { writeSample } from "./sample-store.js";

const [API, STORE] = ["test/fixtures/public-api.txt", "test/fixtures/format-1"];

const promised = existsSync(API) ? readFileSync(API, "utf8").trimEnd().split("\n") : [];
mkdirSync("test/fixtures", { recursive: true });
writeFileSync(API, `${[...new Set([...promised, ...(await publicApi())])].sort().join("\n")}\n`);

if (!existsSync(STORE)) {
  const folder = mkdtempSync(join(tmpdir(), "tidemark-"));
  const { engine, view } = await writeSample(join(folder, "chats.db"));
  for (const name of ["chats.db", "chats.db.journal"]) cpSync(join(folder, name), join(STORE, name));
  writeFileSync(join(STORE, "view.json"), `${JSON.stringify(view, undefined, 2)}\n`);
  await engine.close();
  rmSync(folder, { recursive: true });
}
