import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const inRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export function launch() {
  const executablePath = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("These tests need chromium on the PATH.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a page, and keeps the address of every request and the text of every error. */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const [requests, errors] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, requests, errors };
}

export const closePages = (browser) => Promise.all(browser.contexts().map((context) => context.close()));

/** Markup that would show as an element, end the page's data, or be taken for a pattern, if it were not kept as text. */
export const MARKUP = `</script></style></title><!--<script><b id="made">bold</b><img src="made.png">&lt;"'$& \u2028 end`;

/** A conversation with `MARKUP` in every field that the page shows, long enough to be compacted. */
export const markedUp = [
  { role: "system", content: MARKUP },
  ...Array.from({ length: 30 }, (_, turn) => [
    { role: "user", content: `Always keep ${MARKUP} in ledger ${turn}.` },
    {
      role: "assistant",
      content: MARKUP,
      tool_calls: [
        {
          id: `c${turn}`,
          type: "function",
          function: { name: MARKUP, arguments: JSON.stringify({ [MARKUP]: MARKUP }) },
        },
      ],
    },
    { role: "tool", tool_call_id: `c${turn}`, content: MARKUP },
    { role: "assistant", content: `Ledger ${turn} is kept.` },
  ]).flat(),
];
