// Run by Node, Deno and Bun, with the path of a new store.
import process from "node:process";
import * as tidemark from "tidemark";
import { fileStore } from "tidemark/node";
import { converse } from "./conversation.js";

const [memory, file] = [await converse(tidemark), await converse(tidemark, fileStore(process.argv[2]))];
process.stdout.write(JSON.stringify({ memory, file }));
