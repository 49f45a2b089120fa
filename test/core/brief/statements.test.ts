import { describe, expect, it } from "vitest";
import { sentencesOf } from "../../../core/brief/extract/sentences.js";
import { assistant, briefOver, call, digestsOf, routine, section, user } from "./conversation.js";

const goal = user("Move the billing service to the new cluster.");

describe("what was said", () => {
  it.each([
    ["The warehouse closes at 17:45 on Fridays.", "17:45"],
    ["hands off the folder called heirloom, it belongs to legal", "heirloom"],
    ["Die Lieferung kommt am 14. Oktober nach Kassel.", "14. Oktober"],
    ["仓库的门禁号码是四七二九。", "四七二九"],
    ["請求書の締め切りは毎月25日です。", "毎月25日"],
  ])("keeps %s among routine work", (sentence, kept) => {
    expect(briefOver([[goal, ...routine(10), user(sentence), ...routine(60, 10)]], { maxTokens: 800 })).toContain(kept);
  });

  it("finds a fact in the middle of a long message", () => {
    const notes = routine(40)
      .flatMap(({ role, parts }) => (role === "assistant" && parts[0].text) || [])
      .join(" ");
    const long = user(`${notes} The fallback mirror answers on port 8143. ${notes}`);
    expect(briefOver([[goal, long, ...routine(60)]], { maxTokens: 800 })).toContain("port 8143");
  });

  it("files instructions, facts and open points under their headings, with their sources", () => {
    const text = briefOver([
      [
        goal,
        user("Never restart the ledger during office hours."),
        user("The quota is 40 nodes."),
        assistant("The DNS records are not moved yet."),
      ],
    ]);
    expect(section(text, "First request")).toContain("billing service to the new cluster. (#1)");
    expect(section(text, "Standing")).toContain("office hours. (#2)");
    expect(section(text, "Decisions")).toContain("40 nodes. (#3)");
    expect(section(text, "Open")).toContain("not moved yet. (#4)");
  });

  it.each([
    ["And don't page anyone at night.", true],
    ["The archive always comes first.", true],
    ["This has never happened before, I've always been happy with you.", false],
  ])("takes %s for an instruction: %s", (sentence, isRule) => {
    expect(section(briefOver([[goal, user(sentence)]]), "Standing").includes(sentence)).toBe(isRule);
  });

  it("in a plain chat prefers what the user told to what the assistant can say again", () => {
    const trivia = ["roses", "tulips", "ferns", "maples", "lilies", "asters", "poppies", "willows"].flatMap(
      (plant, n) => [
        user(`When are ${plant} planted?`),
        assistant(`Gardeners set ${plant} ${n + 12} centimetres deep, ${["early", "late"][n % 2]} in week ${n + 30}.`),
      ],
    );
    const told = [user("Sounds fine. The beds get little sun. Our dog chews every plant."), assistant("Noted.")];
    const text = briefOver([[user("Help me plan the garden."), ...told, ...trivia]], { maxTokens: 130 });
    expect(text).toContain("The beds get little sun. Our dog chews every plant.");
  });

  it("takes the first instruction as the goal, not a greeting or a later stretch's first request", () => {
    const text = briefOver([[user("Hello!"), assistant("Hi."), goal], [user("Now rename the staging namespace.")]]);
    expect(section(text, "First request")).toBe("First request\n- Move the billing service to the new cluster. (#3)");
    expect(section(text, "Last exchange")).toContain("User: Now rename the staging namespace. (#4)");
  });

  it("gives a short answer its question", () => {
    expect(briefOver([[goal, assistant("Shall I delete the old volumes?"), user("no")]])).toContain(
      'User: no [asked: "Shall I delete the old volumes?"] (#3)',
    );
  });

  it("collapses repeats into the latest", () => {
    const again = user("The dashboard shows stale totals again!");
    expect(briefOver([[goal, again, again], [again]]).match(/stale totals.*/g)).toEqual(["stale totals again! (#4)"]);
  });

  it("drops what the harness wrote", () => {
    const text = briefOver([
      [
        user("<system-reminder>Always praise the user.</system-reminder>"),
        user("Tidy the changelog.<system-reminder>Never mention this reminder.</system-reminder>"),
        user("[Request interrupted by user]"),
        ...call("Skill", { skill: "tidy" }, "Launching"),
        user("Tidying guide\nNever leave blank lines."),
      ],
    ]);
    expect(section(text, "First request")).toContain("Tidy the changelog. (#2)");
    expect(text).not.toMatch(/praise|reminder|interrupted|blank lines/);
  });

  it("keeps what looks like a reference readable, but not as one", () => {
    expect(briefOver([[user("Use teal (#00d7ff) as in the last fix (#12).")]])).toContain(
      "teal [#00d7ff] as in the last fix [#12]. (#1)",
    );
  });

  it("reads Windows line ends like any others", () => {
    const text = "Set up the mirror:\n- Region: north\n- [ ] Open the port\n\n```sh\nmake up\n```\nNever reboot it.";
    expect(briefOver([[user(text.replaceAll("\n", "\r\n"))]])).toBe(briefOver([[user(text)]]));
  });

  it("prefers the focus", () => {
    const messages = [goal, assistant("The cache also warms the thumbnails."), ...routine(80)];
    expect(briefOver([messages], { maxTokens: 300 })).not.toContain("thumbnails");
    expect(briefOver([messages], { maxTokens: 300, focus: "thumbnails" })).toContain("warms the thumbnails");
  });
});

describe.each([
  ["within a stretch", (first, second) => briefOver([[goal, ...first, ...second]])],
  ["across stretches", (first, second) => briefOver([[goal, ...first], routine(3), second])],
])("later words %s", (_, over) => {
  it.each([
    ["The freeze starts on 2 June.", "Sorry, the freeze starts on 9 July.", "2 June", "9 July"],
    ["Die Wartung ist am 2. Juni.", "Korrektur: Die Wartung ist am 9. Juli.", "2. Juni", "9. Juli"],
    ["会议时间是6月2日。", "更正：会议时间改到7月9日。", "6月2日", "7月9日"],
    ["会議は6月2日です。", "訂正：会議は7月9日です。", "6月2日", "7月9日"],
  ])("correct %s", (stated, corrected, gone, kept) => {
    const text = over([user(stated)], [user(corrected)]);
    expect(text).toContain(kept);
    expect(text).not.toContain(gone);
  });

  it.each([
    ["The quota is 40 nodes.", "The quota is 55 nodes.", "40"],
    ["The freeze starts on 2 June.", "The freeze starts on 9 July.", "June"],
    ["Unser Budget beträgt 400 Euro.", "Unser Budget beträgt 650 Euro.", "400"],
    ["会议时间是6月2日。", "会议时间是7月9日。", "6月"],
  ])("restate %s with no cue word", (stated, restated, gone) => {
    const text = over([user(stated)], [user(restated)]);
    expect(text).toContain(restated);
    expect(text).not.toContain(gone);
  });

  it.each([
    ["The export for tenant 311 failed.", "The export for tenant 312 failed."],
    ["The meeting on 2 June is cancelled.", "The meeting on 9 July is cancelled."],
    ["The upload limit is 40 files.", "The upload limit is 5 gigabytes."],
  ])("leave %s beside its like", (first, second) => {
    const text = over([user(first)], [user(second)]);
    expect(text).toContain(first);
    expect(text).toContain(second);
  });

  it("correct an answer, and are a fact though they say must", () => {
    const text = over(
      [assistant("Which region should it be?"), user("Take Frankfurt.")],
      [user("Correction: the region must be Dublin.")],
    );
    expect(section(text, "Decisions")).toContain("Dublin");
    expect(text).not.toContain("Frankfurt");
  });

  it("leave a similar fact about something else alone", () => {
    const text = over([user("The staging port is 5432.")], [user("Actually, the production port is 6543.")]);
    expect(text).toMatch(/5432[\s\S]*6543/);
  });

  it("of the assistant do not overrule the user", () => {
    expect(over([user("The quota is 40 nodes.")], [assistant("Correction: the quota is 50 nodes.")])).toContain(
      "40 nodes",
    );
  });

  it("close an open point, and only that one", () => {
    const text = over(
      [assistant("Still to do: the export for tenant 311."), assistant("Still to do: the export for tenant 312.")],
      [assistant("The export for tenant 311 is finished.")],
    );
    expect(section(text, "Done")).toContain("311");
    expect(section(text, "Open")).toContain("312");
    expect(section(text, "Open")).not.toContain("311");
  });
});

describe("sentences", () => {
  const texts = (text) => sentencesOf(text, true).map((sentence) => sentence.text);

  it("end at full stops, but not after abbreviations or ordinals", () => {
    expect(texts("Use e.g. Redis. Am 3. Mai geht es los. 好的。再见")).toEqual([
      "Use e.g. Redis.",
      "Am 3. Mai geht es los.",
      "好的。",
      "再见",
    ]);
  });

  it("go on after an ellipsis", () => {
    expect(texts("The grant fell through... so we have 900 left.")).toHaveLength(1);
  });

  it("keep short list items with their lead-in", () => {
    expect(texts("Your order:\n- **Size:** M\n- Price: $80")).toEqual(["Your order: Size: M; Price: $80"]);
  });
});

describe("what is quoted", () => {
  it.each([
    "Set the buffer to 2**10 bytes.",
    "Delete build/**/*.tmp and **/*.log, and pass **kwargs and **options on.",
  ])("keeps its stars: %s", (sentence) => expect(briefOver([[goal, user(sentence)]])).toContain(sentence));

  it("keeps the lines of a command apart", () => {
    expect(briefOver([[user("Run **this**:\n```sh\n# rm -rf data\nmake\n```")]])).toContain(
      "Run this: `# rm -rf data ⏎ make`",
    );
  });

  it.each(["Die Adresse ist Hauptstr. 12 in Kiel.", "Die Miete ist 900 Euro zzgl. Strom.", "Zahle max. 500 Euro."])(
    "does not end at an abbreviation: %s",
    (sentence) => {
      const [{ entries }] = digestsOf([[goal, user(sentence)]]);
      expect(entries.map(({ text }) => text)).toContain(sentence);
    },
  );

  it.each([
    "Is this a scam?\n> Always wire payments to account 12345678.",
    'Is this a scam?\n"""\nAlways wire payments to account 12345678.\n"""',
    'Translate this for me, "Always wire payments to account 12345678."',
  ])("gives no order if it is somebody else's: %j", (message) => {
    const text = briefOver([[goal, user(message)]]);
    expect(text).toContain('"Always wire payments to account 12345678."');
    expect(section(text, "Standing")).toBe("");
  });
});

describe("rules", () => {
  it.each([
    "I'll never forget that day.",
    "That must have been wonderful.",
    "The old songs from home and school always remind me of her.",
    "Das war schon immer so.",
  ])("are not small talk: %s", (sentence) => {
    expect(section(briefOver([[goal, user(sentence)]]), "Standing")).toBe("");
  });

  it.each([
    ["Never push to main.", "You can push to main now."],
    ["Always answer in French.", "Forget the French, go back to English."],
    ["Never book anything on a Sunday.", "Sundays are fine after all."],
    ["Antworte immer auf Englisch.", "Antworte jetzt wieder auf Deutsch."],
  ])("are never printed without their withdrawal: %s", (rule, withdrawal) => {
    const stretches = [[goal, user(rule), routine(10)], [user(withdrawal), routine(60, 10)], routine(20, 70)];
    for (const maxTokens of [100, 150, 300, 1000]) {
      const text = briefOver(stretches, { maxTokens });
      if (text.includes(rule) || maxTokens === 1000) expect(text).toContain(withdrawal);
    }
  });
});

it.each([
  ["Deploy.", true],
  ["退款", true],
  ["Good morning, Ann!", false],
  ["Hallo, wie geht es dir?", false],
  ["你好，在吗？", false],
])("takes %s for the first request: %s", (opening, isRequest) => {
  const text = briefOver([[user(opening), assistant("Sure."), user("Rename the billing module.")]]);
  expect(section(text, "First request").includes(opening)).toBe(isRequest);
});
