import { expect, it } from "vitest";
import { calling, result, user } from "../../support/messages.js";
import { openHost } from "./host.js";

async function longChat() {
  const host = await openHost({}, { title: "Ferry\ntimetable" });
  await host.send([
    user("Please rebuild the ferry timetable for the winter season."),
    calling(["a", "read_file", { path: "staff.txt" }]),
    result("a", "The night watchman's dog goes by Pumpernickel, by the way, and sleeps in the ticket office."),
  ]);
  await host.fillTo(2);
  return host;
}

it("lets a new session that has only the opener get back to an early detail", async () => {
  const host = await longChat();
  const { notice } = await host.fillTo(0.7);
  expect(notice.opener).not.toContain("Pumpernickel");
  await host.restart();

  const next = host.engine.session("next");
  const { messages } = await next.prepare([user(notice.opener)]);
  const [, tool] = messages[0].content.match(/history with (\w+)/);
  const [, id] = messages[0].content.match(/\(session "(.*?)"\)/);
  const search = (session) =>
    session.tools.find(({ name }) => name === tool).execute({ session_id: id, query: "watchman dog" });
  expect(JSON.stringify(await search(next))).toContain("Pumpernickel, by the way, and sleeps in the ticket office");
  expect(JSON.stringify(await search(host.engine.session("next", { owner: "bob" })))).not.toContain("Pumpernickel");
});

it("gives the opener on demand, with the stored title and a goal from before the compaction", async () => {
  const host = await longChat();
  await host.restart();
  const lines = (await host.engine.session("chat").opener()).split("\n");
  expect(lines[0]).toContain('“Ferry timetable” (session "chat")');
  expect(lines[2]).toMatch(/^Goal: Please rebuild the ferry timetable.* \(#2\)$/);
  expect(lines.length).toBeLessThanOrEqual(13);
});

it("has no opener for a session without messages", async () => {
  await expect((await openHost()).session.opener()).rejects.toMatchObject({ code: "NOT_FOUND" });
});
