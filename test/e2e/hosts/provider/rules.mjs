import { createHash } from "node:crypto";

/** A request that a real provider would refuse. `rule` says why, in one word that tests can match. */
export class Rejection extends Error {
  constructor(rule, message, code = null) {
    super(message);
    Object.assign(this, { rule, code });
  }
}

export function demand(isMet, rule, message, code) {
  if (!isMet) throw new Rejection(rule, message, code);
}

const sorted = (_key, value) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([key]) => key !== "cache_control")
          .sort(([a], [b]) => (a < b ? -1 : 1)),
      )
    : value;

/** The same text for the same data, whatever its key order and cache markers. */
export const canonical = (value) => JSON.stringify(value, sorted);

export const digest = (text) => createHash("sha256").update(text).digest("base64url").slice(0, 22);

/** This provider's tokens are four characters of JSON each. */
export const tokensOf = (value) => Math.ceil(canonical(value).length / 4);

export const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((block) => block.text ?? "").join("");

export const isBlank = (text) => text.trim() === "";

export function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A text in two pieces, so that whoever reads a stream has to join them. */
export const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const openAiError = ({ message, code }) => ({
  error: { message, type: "invalid_request_error", param: null, code },
});
