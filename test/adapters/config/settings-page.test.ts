import { expect, it } from "vitest";
import { nodes } from "../../../adapters/config/assignment.js";
import { LCM_ALIASES } from "../../../adapters/config/environment.js";
import { HERMES_ALIASES } from "../../../adapters/config/hermes-config.js";
import { isSetting } from "../../../adapters/config/setting.js";

const settings = new Map([...nodes].filter(([, node]) => isSetting(node)));

const code = (text) => `\`${text}\``;
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");

function section(name, entries) {
  const rows = entries.map(([key, { codec, fallback, description }]) => [
    code(key),
    fallback === undefined ? "" : code(JSON.stringify(fallback)),
    codec.name,
    description,
  ]);
  return `## ${name}\n\n${table(["key", "default", "allowed", "meaning"], rows)}`;
}

const sectionOf = (key) => (key.includes(".") ? code(key.split(".")[0]) : "Top level");
const aliasTable = (aliases) =>
  table(
    ["name there", "setting"],
    aliases.map((pair) => pair.map(code)),
  );

it("keeps docs/settings.md in step with the schema (refresh it with `vitest -u`)", async () => {
  const sections = [...new Set([...settings.keys()].map(sectionOf))];
  const page = [
    "<!-- Generated from adapters/config by test/adapters/config/settings-page.test.ts; `npx vitest run -u` refreshes it. -->",
    "# Settings",
    "Every option of `createEngine`. [Configuration](configuration.md) says how to set them from a file or the environment.",
    ...sections.map((name) =>
      section(
        name,
        [...settings].filter(([key]) => sectionOf(key) === name),
      ),
    ),
    `## Names in a Hermes config.yaml\n\n${aliasTable(HERMES_ALIASES)}`,
    `## Variables of hermes-lcm\n\n${aliasTable(LCM_ALIASES)}`,
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../../docs/settings.md");
});

it("has a setting behind every alias", () => {
  expect([...HERMES_ALIASES, ...LCM_ALIASES].filter(([, key]) => !settings.has(key))).toEqual([]);
});

it("has defaults that its own codecs accept", () => {
  const isRefused = ({ codec, fallback }) => fallback !== undefined && codec.decode(fallback)._tag === "Left";
  expect([...settings].filter(([, setting]) => isRefused(setting))).toEqual([]);
});
