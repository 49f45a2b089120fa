import { expect, test } from "vitest";
import { parse } from "yaml";
import { enablePlugin } from "../../../../adapters/hosts/hermes/enable-plugin.js";

const enable = (text) => enablePlugin(text, "config.yaml").text;

test("only the two settings change, and comments and spellings stay", () => {
  const config = (engine, more) =>
    `# Mine.\nchannel: 123456789012345678901\nmode: 'off'\ncontext:\n    engine: ${engine} # why\nplugins:\n  enabled:\n  - notes # mine\n${more}  # The end.\n`;
  expect(enable(config("compressor", ""))).toBe(config("tidemark", "  - tidemark\n"));
});

const FILES = [
  "",
  "# Nothing yet.",
  "model: small",
  "\uFEFFmodel: small\n",
  "---\ncontext:\nplugins:\n",
  "context: # soon\nplugins: null\n",
  "context: {}\nplugins: {enabled: [notes], disabled: []}\n",
  "context:\n  # Why.\n  other: 1\nplugins:\n    disabled: []\n",
  'context:\n  engine: "lcm"\nplugins:\n  enabled: [notes] # mine\n',
  "context:\n  engine:\nplugins:\n  enabled: # none\nmodel: small\n",
  "plugins:\n  enabled:\n    - notes",
];

test.each(FILES.flatMap((text) => [text, text.replaceAll("\n", "\r\n")]))("%j is enabled, once", (text) => {
  const before = parse(text) ?? {};
  const edited = enable(text);
  expect(parse(edited)).toEqual({
    ...before,
    context: { ...before.context, engine: "tidemark" },
    plugins: { ...before.plugins, enabled: [...(before.plugins?.enabled ?? []), "tidemark"] },
  });
  for (const comment of text.match(/#[^\r\n]*/g) ?? []) expect(edited).toContain(comment);
  if (text.includes("\r\n")) expect(edited).not.toMatch(/[^\r]\n/);
  expect(enable(edited)).toBe(edited);
});

test.each([
  ["model: [", "line 1"],
  ["- a list", "holds no settings"],
  ["plugins:\n  enabled: notes\n", "not a list"],
  ["context: &shared\n  engine: lcm\nother: *shared\n", "without touching other settings"],
])("%j is refused, with what to do", (text, reason) => {
  expect(() => enable(text)).toThrow(new RegExp(`${reason}.*yourself`));
});
