import type { Command } from "./command.js";
import { columns } from "./wording.js";

export const usageOf = ({ name, operands }: Command): string =>
  ["Usage: tidemark", name, operands, "[options]"].filter(Boolean).join(" ");

export const overviewOf = (commands: readonly Command[]): string =>
  [
    "tidemark keeps long agent conversations inside the model's window, and loses nothing.",
    "Usage: tidemark COMMAND [options]",
    columns(commands.map(({ name, operands, summary }) => ["", `${name} ${operands}`, summary])),
    '"tidemark COMMAND --help" lists its options, and "tidemark --version" prints the version.',
  ].join("\n\n");

export const helpOf = (command: Command): string =>
  [
    usageOf(command),
    command.summary,
    columns(Object.entries(command.options).map(([name, { value = "", help }]) => ["", `--${name} ${value}`, help])),
  ].join("\n\n");
