import { describe, expect, it } from "vitest";
import { statusOf } from "../../../core/brief/status.js";
import { estimateTokens } from "../../../core/fill/estimate-tokens.js";
import { assistant, briefOver, call, digestsOf, routine, run, section, user } from "./conversation.js";

const goal = user("Move the billing service to the new cluster.");

describe("a line can be read alone", () => {
  it.each([
    "Perfect!",
    "Hi there!",
    "Thank you so much for your help!",
    "You're absolutely right!",
    "If you need any further assistance, feel free to ask!",
    "Vielen Dank!",
    "谢谢！",
    "ありがとうございます。",
  ])("without %s", (pleasantry) => {
    for (const say of [user, assistant]) {
      const text = briefOver([[goal, say(`${pleasantry} Good backups exist for the ledger.`)]]);
      expect(text).toContain(": Good backups exist for the ledger. (#2)");
      expect(text).not.toContain(pleasantry);
    }
  });

  it("with the question that a refusal or a value answers", () => {
    const text = briefOver([
      [
        goal,
        assistant("Should the old invoices be sent again?"),
        user("No, we will not do that, people would pay twice. Carry on with the rest."),
        assistant("What is your account?"),
        user("It's acme_4471."),
      ],
    ]);
    expect(section(text, "Decisions")).toContain('twice. [asked: "Should the old invoices be sent again?"] (#3)');
    expect(section(text, "Decisions")).toContain('acme_4471. [asked: "What is your account?"] (#5)');
    expect(text.match(/sent again/g)).toHaveLength(1);
  });

  it.each([
    ["We could copy the volumes overnight. This takes 14 hours.", "14 hours", "overnight"],
    [
      `Plan:\n1. Drain ${"the pool, ".repeat(20)}slowly.\n2. Copy the 14 volumes to the northern site in one single batch.`,
      "14 volumes",
      "Drain",
    ],
    ["Sizes are as follows.\n\n| disk | size |\n|---|---|\n| ledger volume | 14 TB |", "14 TB", "disk"],
    ['Run `check --all. -only "Ledger14"` first.', "-only", "check --all"],
  ])("with what it continues: %s", (reply, piece, context) => {
    const texts = [60, 90, 120, 160, 2000].map((maxTokens) => briefOver([[goal, assistant(reply)]], { maxTokens }));
    expect(texts.at(-1)).toContain(piece);
    for (const text of texts.filter((text) => text.includes(piece))) expect(text).toContain(context);
  });

  it("and is no patchwork", () => {
    const points = Array.from({ length: 12 }, (_, n) => `Shard ${n + 20} holds ${n * 7 + 3} tenants. Fine so far.`);
    const text = briefOver([[goal, assistant(points.join("\n"))]], { maxTokens: 120 });
    expect(text).toContain("tenants");
    expect(text.split("…").length).toBeLessThanOrEqual(2);
  });

  it("though an editor wrapped it", () => {
    const wrapped = "The nightly export of all the invoices from the previous quarter now\nruns on the second cluster.";
    expect(briefOver([[goal, user(wrapped)]])).toContain("quarter now runs on");
  });
});

describe("where the work stands", () => {
  const ending = [
    user("Now switch the traffic over."),
    assistant("Half of the traffic is switched. Still to do: the webhooks point at the old cluster."),
    user("Thanks!"),
  ];

  it("is kept in a small budget, with the cause that was found, before bare names", () => {
    const cause = assistant("The cause is a stale certificate on the proxy.");
    const text = briefOver([[goal, ...routine(20), cause, ...routine(5, 20)], ending], { maxTokens: 300 });
    expect(section(text, "Last exchange")).toMatch(/switch the traffic over.*\n.*Half of the traffic/);
    expect(section(text, "Open")).toContain("webhooks");
    expect(text).toContain("stale certificate");
    expect(estimateTokens(/^Other names.*/m.exec(text)?.[0] ?? "")).toBeLessThan(15);
  });

  it("includes a failure since the last request", () => {
    const failure = run("make switch", "Error: the proxy refused the new certificate of the northern billing cluster");
    const text = briefOver([[goal, ...routine(20), ending[0], ...failure]], { maxTokens: 130 });
    expect(section(text, "Errors")).toContain("proxy refused");
  });

  it("has a question or a request open until it is answered", () => {
    const open = (...stretches) => statusOf(digestsOf([[goal], ...stretches]), 250).open.map(({ text }) => text);
    const question = [assistant("Shall I delete the old volumes?")];
    const request = [user("Resize the new volumes first."), ...call("resize", {})];
    expect(open(question)).toEqual(["Shall I delete the old volumes?"]);
    expect(open(question, request)).toEqual(["Resize the new volumes first."]);
    expect(open(question, request, [assistant("All volumes are resized.")])).toEqual([]);
  });
});

it("keeps the decisions and open points at the end of a long reply of long ago", () => {
  const details = Array.from({ length: 30 }, (_, n) => `- \`module${n}\` was looked at`).join("\n");
  const reply = assistant(`${details}\n\nWe decided to keep the queue in Oslo.\n\nRemaining work:\n- rotate the keys`);
  const text = briefOver([[goal, reply, ...routine(30)]]);
  expect(section(text, "Decisions")).toContain("Oslo");
  expect(section(text, "Open")).toContain("rotate the keys");
});

it("finds the request after pasted data", () => {
  const data = JSON.stringify(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`field ${n}`, n])), null, 2);
  const text = briefOver([[goal, user(`${data}\nFind the slow request in there.`)]]);
  expect(text).toContain("Find the slow request in there.");
  expect(text).not.toContain("field 200");
});
