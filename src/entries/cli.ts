#!/usr/bin/env node
import { processHost } from "../cli/process-host.js";
import { runCommandLine } from "../cli/run-command-line.js";

runCommandLine(process.argv.slice(2), processHost()).then((code) => {
  process.exitCode = code;
});
