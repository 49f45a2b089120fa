import { textOf } from "./sample.mjs";

const FILE = /^[\w-]{2,}(?:\.[\w-]+)*\.[a-z]{1,4}$/;
const IDENTIFIER = /[a-z][A-Z]|[a-zA-Z]_[a-zA-Z]/;
const known = new Map();

/** The file names and compound identifiers in a message: what cannot be guessed, and has to be read somewhere. */
export function namesIn(message) {
  const text = textOf(message);
  if (!known.has(text)) {
    const words = text.replace(/\\[nt]/g, " ").match(/\w[\w.-]{3,78}\w/g) ?? [];
    const names = words.flatMap((word) =>
      FILE.test(word) ? word : word.split(/[.-]/).filter((part) => part.length > 5 && IDENTIFIER.test(part)),
    );
    known.set(text, names);
  }
  return known.get(text);
}

export const namesAmong = (messages) => new Set(messages.flatMap(namesIn));

/** The names in `earlier` that the agent writes in `later` before anything there has shown them to it again. */
export function neededLater(earlier, later) {
  const unseen = namesAmong(earlier);
  return later.flatMap((message) =>
    namesIn(message).filter((name) => unseen.delete(name) && message.role === "assistant"),
  );
}
