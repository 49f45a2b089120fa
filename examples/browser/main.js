// Keeps what you type in IndexedDB, and searches it. Reload the page, or open it twice: the archive is the same.
import { createEngine } from "tidemark";
import { indexedDbStore } from "tidemark/browser";

const engine = await createEngine({ contextWindow: 8_000, store: indexedDbStore("example") });
const session = engine.session("notes");
const [form, search, list] = ["form", "[type=search]", "ul"].map((selector) => document.querySelector(selector));

async function stored() {
  const [{ messages = 0 } = {}] = await engine.list();
  return Promise.all(Array.from({ length: messages }, (_, at) => session.read(at + 1)));
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const messages = [...(await stored()), { role: "user", content: form.elements.text.value }];
  const turn = await session.prepare(messages); // a chat would send turn.messages to its model
  form.reset();
  form.querySelector("output").value = `${messages.length} stored, ${turn.fill.tokens} tokens in view`;
};

search.oninput = async () => {
  const hits = search.value.trim() ? await session.search(search.value) : [];
  const item = ({ id, snippet }) => Object.assign(document.createElement("li"), { textContent: `#${id} ${snippet}` });
  list.replaceChildren(...hits.map(item));
};

form.querySelector("output").value = `${(await stored()).length} stored`;
form.querySelector("button").disabled = false;
