// Opens a file store, says how that went, and keeps it until its input ends.
import process from "node:process";
import { createEngine } from "tidemark";
import { fileStore } from "tidemark/node";

const outcome = await createEngine({ store: fileStore(process.argv[2]) }).catch((error) => error);
process.stdout.write(outcome.code ?? "open");
process.stdin.resume();
