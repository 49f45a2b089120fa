export const key = { owner: "ada", id: "chat" };

/** The same append for the same revision, so that whoever reads it can tell that it is whole. */
export const turn = (revision, session = key) => ({
  info: { ...session, revision, messages: revision, createdAt: 0, updatedAt: revision },
  rows: [
    { kind: "message", id: revision, body: JSON.stringify(`turn ${revision} `.repeat(1 + ((revision * 37) % 200))) },
  ],
  index: [{ id: revision, terms: ["turn", `t${revision}`], payloads: [1, 2] }],
});
