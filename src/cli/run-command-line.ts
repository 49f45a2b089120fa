import { closest } from "fastest-levenshtein";
import { hasCode, messageOf } from "../../adapters/tidemark-error.js";
import { showValue } from "../../core/problem.js";
import { version } from "../../package.json";
import { usageError } from "./command.js";
import { commands } from "./commands/index.js";
import { helpOf, overviewOf } from "./help.js";
import { parseArguments } from "./parse-arguments.js";
import { type Host, OutputClosed, Terminal } from "./terminal.js";

const EXIT = { done: 0, failed: 1, misused: 2 };

/** Runs one command, and resolves to its exit code. Never rejects. */
export async function runCommandLine(args: readonly string[], host: Host): Promise<number> {
  const terminal = new Terminal(host);
  try {
    await dispatch(args, terminal);
    return EXIT.done;
  } catch (error) {
    if (error instanceof OutputClosed) return EXIT.done;
    terminal.note(`tidemark: ${messageOf(error)}`);
    return hasCode(error, "INVALID_OPTION") ? EXIT.misused : EXIT.failed;
  }
}

const isHelp = (word: string | undefined): boolean => word === "--help" || word === "-h";

async function dispatch([first, ...rest]: readonly string[], terminal: Terminal): Promise<void> {
  if (first === undefined) throw usageError(`a command is missing.\n\n${overviewOf(commands)}`);
  if (first === "--version" || first === "-v") return terminal.print(version);
  if (first === "help" || isHelp(first)) {
    return terminal.print(
      rest[0] === undefined || isHelp(rest[0]) ? overviewOf(commands) : helpOf(commandNamed(rest[0])),
    );
  }
  const command = commandNamed(first);
  if (rest.slice(0, rest.includes("--") ? rest.indexOf("--") : undefined).some(isHelp)) {
    return terminal.print(helpOf(command));
  }
  const { operands, values } = parseArguments(command, rest);
  await command.run(operands, values as Parameters<typeof command.run>[1], terminal);
}

function commandNamed(word: string) {
  const command = commands.find(({ name }) => name === word);
  if (command) return command;
  const names = commands.map(({ name }) => name);
  const hint = word.startsWith("-") ? "The command comes first." : `Did you mean ${closest(word, names)}?`;
  throw usageError(`${showValue(word)} is not a command. ${hint} There are: ${names.join(", ")}.`);
}
