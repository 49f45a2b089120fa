import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);

const pages = ["README.md", ...filesIn("docs", ".md")];
const proseOf = (page) => read(page).replace(/^```.*?^```/gms, "");

const linksOf = (page) =>
  captures(proseOf(page), /\]\(([^)\s]+)\)/g)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split("#");
      return { link, anchor, target: path ? join(dirname(page), path) : page };
    });

/** As GitHub makes them. */
const anchorsOf = (page) =>
  captures(proseOf(page), /^#+ (.+)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

describe("links", () => {
  it.each(pages)("of %s lead somewhere", (page) => {
    const leads = ({ target, anchor }) => existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
    expect(linksOf(page).filter((link) => !leads(link))).toEqual([]);
  });

  it("reach every page from the README", () => {
    const reached = new Set(["README.md"]);
    for (const page of reached) for (const { target } of linksOf(page)) if (pages.includes(target)) reached.add(target);
    expect(pages.filter((page) => !reached.has(page))).toEqual([]);
  });
});

describe("codes", () => {
  const source = ["core", "adapters", "src"].flatMap((folder) => filesIn(folder, ".ts").map(read)).join("\n");
  /** The IndexedDB store throws this to itself, and redoes the write. */
  const INTERNAL = ["STORE_OVERTAKEN"];
  const NOT_CODES = /^(?:TIDEMARK_|LCM_|HERMES_|ERR_|MODULE_NOT_FOUND)/;
  const codes = new Set([
    ...captures(source, /"([A-Z]+(?:_[A-Z]+)+)"/g).filter((word) => !NOT_CODES.test(word)),
    ...captures(source, /(?:TidemarkError\(|problem\(|code:)\s*"([A-Z]+)"/g),
  ]);

  it("are each explained in errors.md, or in a page that it links to", () => {
    const linked = linksOf("docs/errors.md").map(({ target }) => target);
    const rows = ["docs/errors.md", ...linked].flatMap((page) => captures(read(page), /^\|([^|]*)\|/gm)).join("");
    expect([...codes]).toEqual(expect.arrayContaining(["ABORTED", "MESSAGE_CLIPPED", "STORE_LOCKED"]));
    expect([...codes].filter((code) => !INTERNAL.includes(code) && !rows.includes(`\`${code}\``))).toEqual([]);
  });

  it("in errors.md all exist", () => {
    expect(captures(read("docs/errors.md"), /`([A-Z_]{4,})`/g).filter((code) => !codes.has(code))).toEqual([]);
  });
});
