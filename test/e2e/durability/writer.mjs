// A process that writes to a store through the built package: `node writer.mjs MODE PATH`.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileStore } from "../../../dist/node.js";
import { key, turn } from "./turns.mjs";

const [mode, path] = process.argv.slice(2);
const say = (line) => writeSync(1, `${line}\n`);
const open = () => fileStore(path).open();
const revisionOf = async (store) => (await store.list(key))[0]?.revision ?? 0;

const modes = {
  /** Prints each revision once it is acknowledged. Removing and reopening keep it in snapshots much of the time. */
  async endless() {
    say("opening");
    let store = await open();
    const other = { owner: key.owner, id: "other" };
    for (let revision = (await revisionOf(store)) + 1; ; revision++) {
      if (!(await store.append(turn(revision)))) throw new Error(`Revision ${revision} was refused.`);
      say(revision);
      if (revision % 7 === 0) await store.append(turn(1, other));
      if (revision % 11 === 0) await store.remove(other);
      if (revision % 29 === 0) store = await store.close().then(open);
    }
  },

  /** Does what each line of input says, and answers "ok" or with an error code. Never closes unasked. */
  async obedient() {
    let store;
    const commands = {
      open: async () => (store = await open()),
      append: async () => store.append(turn((await revisionOf(store)) + 1)),
      close: () => store.close(),
    };
    for await (const line of createInterface({ input: process.stdin })) {
      say(
        await commands[line]().then(
          () => "ok",
          (error) => error.code,
        ),
      );
    }
  },
};

await modes[mode]();
