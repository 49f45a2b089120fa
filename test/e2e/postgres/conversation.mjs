/** The first `length` messages of a session's conversation, which every worker knows. */
export const conversation = (id, length) =>
  Array.from({ length }, (_, index) => ({
    role: index % 2 === 0 ? "user" : "assistant",
    content: `Entry entry_${id}_${index} of the harbour log. ${"The tide turned and the ferry left on time. ".repeat(6)}`,
  }));
