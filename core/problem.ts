/** A failure as data. The shell turns it into a `TidemarkError`, or passes it on as a warning. */
export interface Problem {
  /** Stable, in capitals. An open set: later releases add codes. */
  readonly code: string;
  readonly message: string;
}

export const problem = (code: string, message: string): Problem => ({ code, message });

/** A short rendering of a value for error messages. */
export function showValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (!Array.isArray(value)) return "an object";
  const isShort = value.length <= 6 && value.every((item) => typeof item !== "object");
  return isShort ? `[${value.map(showValue).join(", ")}]` : "an array";
}
