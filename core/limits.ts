/** Input past these limits is refused before any work is done on it. */
export const limits = {
  /** Characters in one message, keys and inline media included. */
  messageChars: 64_000_000,
  /** Levels of objects and arrays within one message. */
  nesting: 128,
  /** Characters in a session id, owner, platform or title. */
  nameChars: 1_000,
  /** Characters in a search query, pattern or focus. */
  queryChars: 10_000,
} as const;
