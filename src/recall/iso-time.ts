/** ISO 8601 in UTC, to the second. */
export const isoTime = (at: number): string => (new Date(at).toJSON() ?? "unknown").replace(/\.\d+Z$/, "Z");
