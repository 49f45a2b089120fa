import { builtInFormats } from "../../adapters/formats/index.js";
import { TidemarkError } from "../../adapters/tidemark-error.js";
import type { Format } from "../../core/ports/format.js";
import { showValue } from "../../core/problem.js";

/** The formats an engine can read: the built-in ones, and those its host adapters have passed in. */
export class Formats {
  private readonly byName = new Map(builtInFormats.map((format) => [format.name, format]));

  get(choice: string | Format = "openai"): Format {
    if (typeof choice === "object" && typeof choice?.decode === "function") {
      this.byName.set(choice.name, choice);
      return choice;
    }
    const format = typeof choice === "string" ? this.byName.get(choice) : undefined;
    if (format) return format;
    const names = [...this.byName.keys()].map((name) => `"${name}"`).join(", ");
    throw new TidemarkError("INVALID_OPTION", `format: expected one of ${names}, got ${showValue(choice)}.`);
  }
}
