import { isFields } from "../../../core/transcript/json.js";

/** Whether a tool choice, in any host's spelling, leaves the model no way to answer in words. */
export function forcesTool(choice: unknown): boolean {
  const kind = isFields(choice) ? (choice.mode ?? choice.type) : choice;
  return Boolean(kind) && kind !== "auto" && kind !== "none";
}
