import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it, vi } from "vitest";
import { loadConfig } from "../../../adapters/config/load-config.js";
import { mergeConfig } from "../../../adapters/config/merge-config.js";
import { compactionPoint } from "../../../core/fill/compaction-point.js";
import { createEngine } from "../../../src/entries/index.js";

const folder = mkdtempSync(join(tmpdir(), "tidemark-config-"));
const file = join(folder, "config.yaml");
afterAll(() => rmSync(folder, { recursive: true }));

function load(text, env = {}, options = undefined) {
  writeFileSync(file, text);
  return loadConfig({ file, env, options });
}

describe("sources", () => {
  it("lets options beat the environment, and the environment the file, setting by setting", () => {
    const text = "owner: ann\ncontextWindow: 1000\nnotices: { language: de, basis: window, delivery: event }";
    const env = {
      TIDEMARK_CONTEXT_WINDOW: "2000",
      TIDEMARK_NOTICES_LANGUAGE: "en",
      TIDEMARK_NOTICES_DELIVERY: "model",
    };
    const now = () => 0;
    expect(load(text, env, { notices: { language: "auto", basis: undefined }, now })).toEqual({
      owner: "ann",
      contextWindow: 2000,
      notices: { language: "auto", basis: "window", delivery: "model" },
      now,
    });
  });

  it("reads process.env through the loader, and only there", async () => {
    vi.stubEnv("TIDEMARK_CONTEXT_WINDOW", "5000");
    expect(loadConfig().contextWindow).toBe(5000);
    const engine = await createEngine();
    await expect(engine.session("a").prepare([])).rejects.toThrow("contextWindow is missing");
    await engine.close();
    vi.unstubAllEnvs();
  });

  it.each([
    ["JSON", '{\n\t"contextWindow": 200000,\n\t"notices": { "enabled": false, "thresholds": [0.5, 0.8] }\n}'],
    [
      "a file from Windows",
      "\ufeffcontextWindow: 200000\r\nnotices:\r\n  enabled: False\r\n  thresholds:\r\n  - .5\r\n  - 0.80\r\n",
    ],
    ["bare carriage returns", "contextWindow: 200000\rnotices:\r  enabled: false\r  thresholds: [0.5, 0.8]"],
    ["quotes and older spellings", "contextWindow: 200_000\nnotices:\n  enabled: off\n  thresholds: ['0.5', \"0.8\"]"],
    ["dotted and empty keys", "contextWindow: 2e5\nnotices.enabled: no\nnotices.thresholds: 0.5, 0.8\nowner:\nbrief:"],
  ])("reads %s", (_, text) => {
    expect(load(text)).toEqual({ contextWindow: 200_000, notices: { enabled: false, thresholds: [0.5, 0.8] } });
  });

  it("takes an empty file, and keeps a name that looks like a number", () => {
    expect(load("# nothing yet\n")).toEqual({});
    expect(load("owner: 007")).toEqual({ owner: "007" });
  });

  it("takes a choice in capitals, and keeps the capitals of a name", () => {
    expect(load("owner: Ann\nnotices.language: DE")).toEqual({ owner: "Ann", notices: { language: "de" } });
  });

  it("reads flags, lists and maps from variables", () => {
    const env = {
      TIDEMARK_ARCHIVE: "0",
      TIDEMARK_OWNER: "",
      TIDEMARK_NOTICES_THRESHOLDS: "0.6,0.8",
      TIDEMARK_NOTICES_DISABLED_PLATFORMS: "[]",
      TIDEMARK_IGNORE_MESSAGES: "^ping{1,3}$, ^pong",
      TIDEMARK_IGNORE_SESSIONS: '["a,b"]',
      TIDEMARK_COMPACTION_MODEL_THRESHOLDS: '{"mini":0.6}',
      TIDEMARK_DB: "chats.db",
      TIDEMARK_CONFIG: "x.yaml",
    };
    expect(load("", env)).toEqual({
      archive: false,
      notices: { thresholds: [0.6, 0.8], disabledPlatforms: [] },
      ignoreMessages: ["^ping{1,3}$", "^pong"],
      ignoreSessions: ["a,b"],
      compaction: { modelThresholds: { mini: 0.6 } },
    });
  });

  it("reads hermes-lcm's variables, under our own", () => {
    const env = {
      LCM_CONTEXT_THRESHOLD: "0.35",
      LCM_FRESH_TAIL_COUNT: "64",
      TIDEMARK_COMPACTION_TAIL_MESSAGES: "10",
      LCM_FRESH_TAIL_MAX_TOKENS: "0",
      LCM_STATELESS_SESSION_PATTERNS: "cron:*",
      LCM_SENSITIVE_PATTERNS_ENABLED: "true",
      LCM_SENSITIVE_PATTERNS: "api_key,private_key",
      LCM_DATABASE_PATH: "lcm.db",
    };
    expect(load("compression: {}", env)).toEqual({
      compaction: { threshold: 0.35, rule: "default", tailMessages: 10 },
      readOnlySessions: ["cron:*"],
      redact: ["api_key", "private_key"],
    });
    expect(load("", { LCM_SENSITIVE_PATTERNS: "api_key" })).toEqual({});
  });
});

describe("a Hermes config.yaml", () => {
  const text = `
model: { default: some-model, context_length: 200000, max_tokens: 32000 }
terminal: { backend: docker }
tools: { web: true }
compression: { enabled: yes, threshold: 0.50, threshold_tokens: null, target_ratio: 0.2, model_thresholds: { mini: 0.9 } }
context: { engine: hermes-vcc, vcc: { brief_max_lines: 80, track_commands: [make], debug: false } }
plugins:
  entries:
    chat-length:
      settings: { threshold_1: 0.5, language: de, disabled_platforms: [cron] }
memory: { provider: ctx_checkpoint, ctx_checkpoint: { mcp_server: ctx, chunk_chars: 9000, sensitivity: personal } }
tidemark: { owner: ann, brief: { maxLines: 90 } }
`;

  it("lets hermes-lcm's threshold outrank Hermes' own", () => {
    expect(load("compression: { threshold: 0.5 }\nlcm: { context_threshold: 0.35 }")).toEqual({
      compaction: { threshold: 0.35, rule: "default" },
    });
  });

  it("gives its plugins' settings", () => {
    expect(load(text)).toEqual({
      contextWindow: 200_000,
      maxOutputTokens: 32_000,
      owner: "ann",
      compaction: { rule: "hermes", enabled: true, threshold: 0.5, modelThresholds: { mini: 0.9 } },
      checkpoint: { partChars: 9000, sensitivity: "personal" },
      brief: { maxLines: 90, commands: ["make"] },
      notices: { thresholds: [0.5, 0.9], language: "de", disabledPlatforms: ["cron"] },
    });
  });

  it("gives Hermes' compaction point", () => {
    const { compaction, ...window } = load(text);
    expect(compactionPoint(window, compaction)).toBe(126_000);
  });
});

describe("mistakes", () => {
  it.each([
    [
      "notices: { treshold: 1, langauge: de }",
      {},
      /config\.yaml: notices\.langauge \("de"\) .*mean notices\.language\?.*enabled/,
    ],
    ["context_window: 5", {}, /context_window \("5"\) .*mean contextWindow\?/],
    ["threshold: 0.5", {}, /mean compaction\.threshold\?/],
    ["model: gpt-4\ncontextWindw: 1000", {}, /did you mean contextWindow/],
    ["owner: ann\ncompression: {}", {}, /compression \(an object\) is not a setting/],
    ["compaction: { threshold: 70 }", {}, /config\.yaml: compaction\.threshold: expected .*0\.7 for 70%, got 70\./],
    ["compaction:\n  threshold: 0,7", {}, /such as 0\.7 for 70%, got "0,7"/],
    ["notices: { thresholds: [0.9, 0.7] }", {}, /notices\.thresholds: .*the smaller first.*got \[0\.9, 0\.7\]/],
    ["notices: false", {}, /notices: expected settings by name \(enabled, .*got "false"/],
    ["plugins: { entries: { chat-length: { settings: { threshold_1: 70 } } } }", {}, /threshold_1 .*got \[70, 0\.9\]/],
    ["compression: { threshold: 50 }", {}, /config\.yaml: compression\.threshold: .*got 50/],
    ["owner: a\nowner: b", {}, /config\.yaml: expected settings as YAML or JSON: .*unique at line 2/],
    ["owner = ann", {}, /config\.yaml: top level: expected settings by name/],
    [
      "",
      { TIDEMARK_NOTICES_LANGAUGE: "de" },
      /environment: TIDEMARK_NOTICES_LANGAUGE \("de"\) .*mean TIDEMARK_NOTICES_LANGUAGE\?/,
    ],
    ["", { TIDEMARK_API_KEY: "hunter2" }, /TIDEMARK_API_KEY \("not shown"\)/],
    [
      "",
      { TIDEMARK_NOTICES_BASIS: "tokens" },
      /TIDEMARK_NOTICES_BASIS: expected one of "compaction", "window", got "tokens"/,
    ],
    ["", { LCM_CONTEXT_THRESHOLD: "35" }, /environment: LCM_CONTEXT_THRESHOLD: .*got 35/],
    ["", { LCM_SENSITIVE_PATTERNS_ENABLED: "ture" }, /_ENABLED: expected true or false, got "ture"/],
  ])("explains %j %j", (text, env, message) => {
    expect(() => load(text, env)).toThrow(message);
  });

  it("reports all sources at once, even a value that a stronger one overrides", () => {
    const attempt = () => load("contextWindow: big", { TIDEMARK_ARCHIVE: "perhaps" }, { contextWindow: 5, ownr: "a" });
    expect(attempt).toThrow(/contextWindow.*\n.*TIDEMARK_ARCHIVE.*\noptions: ownr .*mean owner\?/);
  });

  it("names a file that is missing, and a path passed in place of the sources", () => {
    expect(() => loadConfig({ file: join(folder, "none.yaml") })).toThrow(/none\.yaml: cannot be read/);
    expect(() => loadConfig("config.yaml")).toThrow(/expected an object, got "config\.yaml"/);
  });

  it("suggests the nearest key in createEngine too", async () => {
    await expect(createEngine({ notices: { tresholds: [0.5, 0.6] } })).rejects.toThrow("mean notices.thresholds?");
  });

  it("answers any text with options or a problem", () => {
    const piece = fc.constantFrom(
      "owner: ",
      "redact: ",
      "notices:",
      "model:",
      "\n",
      " ",
      "[",
      "]",
      "{",
      "}",
      "&a ",
      "*a",
      "1",
      ",",
    );
    const text = fc.array(piece).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(text, (text) => {
        const result = mergeConfig({ file: { name: "f", text }, env: { TIDEMARK_REDACT: text } });
        expect(result.right ?? result.left.message).toBeDefined();
      }),
      { examples: [["redact: &a [*a]"], ["[&a [*a]]"]] },
    );
  });
});

describe("settings as people type them", () => {
  it("asks what 200.000 means, but not of a share", () => {
    expect(() => load("contextWindow: 200.000")).toThrow('contextWindow: "200.000" may mean 200 or 200000');
    expect(() => load("", { TIDEMARK_MAX_OUTPUT_TOKENS: "1.000" })).toThrow("may mean 1 or 1000");
    expect(load("compaction: { threshold: 1.000 }")).toEqual({ compaction: { threshold: 1 } });
  });

  it.each([Buffer.from("owner: Jürgen", "latin1"), Buffer.from("\uFEFFowner: ann", "utf16le")])(
    "refuses a file that is not UTF-8 (%#)",
    (bytes) => expect(() => load(bytes)).toThrow(/config\.yaml: .*utf-8/),
  );

  it("knows a Hermes file that has none of the sections that carry over", () => {
    expect(load("tidemark:\n  owner: ann")).toEqual({ owner: "ann", compaction: { rule: "hermes" } });
    expect(load("agent:\n  max_turns: 5")).toEqual({ compaction: { rule: "hermes" } });
  });

  it("takes a list of fixed words in capitals, and keeps the case of free text", () => {
    const env = { TIDEMARK_REDACT: "API_KEY, Private_Key", TIDEMARK_IGNORE_MESSAGES: "PING" };
    expect(load("", env)).toEqual({ redact: ["api_key", "private_key"], ignoreMessages: ["PING"] });
  });

  it("does not print a credential that was put in the file", () => {
    expect(() => load("embedding:\n  apiKey: hunter2")).toThrow('embedding.apiKey ("not shown") is not a setting');
  });
});
