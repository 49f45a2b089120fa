// Gives plain.html an engine on IndexedDB, and globals with which the tests use and examine it.

export async function start(name) {
  const engine = await tidemark.createEngine({ contextWindow: 8_000, store: tidemark.indexedDbStore(name) });
  Object.assign(window, { engine, say, texts, noise, damage, saved, resultOf });
}

async function texts(id) {
  const { messages = 0 } = (await engine.list()).find((session) => session.id === id) ?? {};
  return Promise.all(
    Array.from({ length: messages }, async (_, at) => (await engine.session(id).read(at + 1)).content),
  );
}

async function say(id, text) {
  await engine.session(id).prepare([...(await texts(id)), text].map((content) => ({ role: "user", content })));
}

/** Text that the browser cannot compress. */
function noise(seed, length) {
  let state = seed + 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return (state % 36).toString(36);
  };
  return Array.from({ length }, next).join("");
}

async function damage(name) {
  const connection = await tidemark.indexedDbStore(name).open();
  return connection.check().finally(connection.close);
}

/** What IndexedDB holds. */
async function saved(name) {
  const database = await resultOf(indexedDB.open(`tidemark:${name}`));
  const records = await resultOf(database.transaction("log").objectStore("log").getAll());
  database.close();
  const text = records.map(({ image, change }) => (image ? new TextDecoder().decode(image) : JSON.stringify(change)));
  return { snapshots: records.filter(({ image }) => image).length, text: text.join() };
}

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
