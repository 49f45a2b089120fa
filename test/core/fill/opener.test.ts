import { expect, it } from "vitest";
import { formatOpener } from "../../../core/fill/opener.js";
import { assistant, call, digestsOf, routine, run, user } from "../brief/conversation.js";

/** The lines after the introduction. */
const opener = (messages, language = "en") =>
  formatOpener(digestsOf([messages]), { sessionId: "chat", title: undefined, language, isArchived: true })
    .split("\n")
    .slice(2);

it("says who each point is from, in its own language, with one line for a message", () => {
  const messages = [
    user("Richte den Kalender für den Chor ein."),
    assistant("Wie viele Stimmen hat der Chor?"),
    user("Es sind 32 Stimmen. Lösche niemals alte Termine."),
    assistant("Der Kalender steht. Die Proben sind eingetragen."),
    run("make sync", "Error: kein Zugriff"),
  ];
  expect(opener(messages, "de")).toEqual([
    "Ziel: Richte den Kalender für den Chor ein. (#1)",
    "Stand:",
    '- Ich: Es sind 32 Stimmen. [gefragt war: "Wie viele Stimmen hat der Chor?"] Lösche niemals alte Termine. (#3)',
    "- Assistent: Der Kalender steht. Die Proben sind eingetragen. (#4)",
    "Noch offen:",
    '- Tool: `make sync` schlug fehl: "Error: kein Zugriff" (#6)',
  ]);
});

it("leaves out earlier questions, replies and finished tasks", () => {
  const lines = opener([
    user("Help me look after my bicycle."),
    user("How often does a chain need oil?"),
    assistant("A chain wants oil every 300 kilometres."),
    user("I ride through salty slush all winter."),
    assistant("Then rinse the frame weekly."),
    user("Put a reminder in my notes."),
    call("write", { path: "notes.md", content: "rinse" }),
    assistant("The reminder is in your notes."),
    user("Which tyres suit icy roads?"),
  ]);
  expect(lines.slice(1)).toEqual([
    "Status:",
    "- Me: I ride through salty slush all winter. (#4)",
    "Still open:",
    "- Me: Which tyres suit icy roads? (#10)",
  ]);
});

it("keeps a finished task that corrects a fact", () => {
  const change = [user("Could you move the proxy to port 8443?"), call("write", { path: "proxy.conf", content: "x" })];
  const text = opener([user("Tidy up the gateway."), user("The proxy uses port 8080."), ...change, ...routine(3)]);
  expect(text.join("\n")).toMatch(/8080.*\n.*8443/);
});
