import { TidemarkError } from "../tidemark-error.js";
import { type Resolved, resolve, type Schema } from "./setting.js";

/** The options with their defaults, or an error that lists all that is wrong with them. */
export function checkOptions<Of extends Schema>(shape: Of, options: unknown): Resolved<Of> {
  const complaints: string[] = [];
  const resolved = resolve(shape, options, complaints);
  refuseOptions(complaints);
  return resolved;
}

export function refuseOptions(complaints: readonly string[]): void {
  if (complaints.length > 0) throw new TidemarkError("INVALID_OPTION", `${complaints.join(".\n")}.`);
}
