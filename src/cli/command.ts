import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Terminal } from "./terminal.js";

export interface Option {
  /** The name of its value in the help. `N` is a whole number; an option without one is a flag. */
  readonly value?: string;
  readonly help: string;
}

export type Options = Readonly<Record<string, Option>>;

type ValueOf<Of> = Of extends { value: "N" } ? number : Of extends { value: string } ? string : boolean;
export type Values<Of extends Options> = { readonly [Name in keyof Of]?: ValueOf<Of[Name]> };

export interface Command<Of extends Options = Options> {
  readonly name: string;
  /** As the help shows them. `[X]` may be left out, and `X...` repeated. */
  readonly operands: string;
  readonly summary: string;
  readonly options: Of;
  run(operands: readonly string[], values: Values<Of>, terminal: Terminal): Promise<void>;
}

/** Types a command's values by its options. */
export const command = <const Of extends Options>(definition: Command<Of>): Command => definition as Command;

/** A mistake in the command as typed, which exits with 2. */
export const usageError = (message: string): TidemarkError => new TidemarkError("INVALID_OPTION", message);

export const json = { help: "Print JSON." } as const;

export const config = { value: "FILE", help: "Settings, as YAML or JSON. Default: $TIDEMARK_CONFIG." } as const;

export const archiveOptions = {
  db: { value: "FILE", help: "The archive. Default: $TIDEMARK_DB." },
  owner: { value: "NAME", help: `Whose sessions; "" for those with no owner. Default: "local", or the only one.` },
  config,
} as const;

export const session = { value: "ID", help: "The session, if there are several." } as const;
