import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { createEngine } from "../../../dist/index.js";
import { fileStore } from "../../../dist/node.js";
import { closePages, inRoot, launch, MARKUP, markedUp, visit } from "./support.mjs";

const folder = mkdtempSync(join(tmpdir(), "tidemark-inspector-"));
const browser = await launch();
afterEach(() => closePages(browser));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

let pages = 0;
function inspect(args) {
  const out = join(folder, `${++pages}.html`);
  execFileSync(process.execPath, [inRoot("dist/cli.js"), "inspect", ...args, "--out", out], { stdio: "pipe" });
  return pathToFileURL(out).href;
}

const sample = inspect([inRoot("examples/conversation.json"), "--window", "2000"]);
const chosen = (page, id) => page.locator(`[aria-current=true][aria-label="Message ${id}"]`);
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const summaryTitle = (page) => page.locator("[aria-label=Summary] h2").textContent();

test("the page shows its figures as marks, links to the originals, and asks for nothing else", async () => {
  const { page, requests, errors } = await visit(browser, sample);
  const figure = async (name) => Number(await page.locator(`dt:text-is("${name}") + dd`).textContent());
  for (const [name, marks] of Object.entries({ Compactions: ".flags button", Notices: ".plot .notice" })) {
    assert.ok((await figure(name)) >= 3);
    assert.equal(await page.locator(marks).count(), await figure(name));
  }
  await page.locator('.item a:text-is("#2")').first().click();
  assert.match(await chosen(page, 2).textContent(), /the port authority audits those files/);
  await page.locator('.summary a:text-matches("^node")').first().click();
  await page.locator(".node[aria-pressed=true]").waitFor();
  assert.match(await summaryTitle(page), /^Node \d/);
  assert.deepEqual({ requests, errors }, { requests: [sample], errors: [] });

  await chosen((await visit(browser, `${sample}#message-77`)).page, 77).waitFor();
});

test("everything can be reached by keyboard", async () => {
  const { page } = await visit(browser, sample);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Home", "ArrowRight");
  assert.match(await focused(page), /^Compaction 2:/);
  assert.match(await summaryTitle(page), /^Compaction 2 of/);

  await press("Tab", "Home", "ArrowRight");
  assert.match(await page.getByRole("slider").getAttribute("aria-valuetext"), /^Call 2, up to #4 /);
  await press("Enter");
  assert.equal(await focused(page), "Message 4");
  await press("Escape", "Tab", "ArrowRight");
  assert.match(await summaryTitle(page), /^Node 2 of/);

  await press("Tab", "Enter");
  assert.match(await summaryTitle(page), /^Node 1 of/);
  await press("Tab", "Tab", "Tab", "Enter");
  await chosen(page, 2).waitFor();
  await press("Escape");
  assert.equal(await focused(page), "#2");

  await press("/");
  await page.keyboard.type("spare card reader");
  await press("Enter");
  assert.match(await chosen(page, 6).textContent(), /7391/);
  assert.deepEqual(await chosen(page, 6).locator("mark").allTextContents(), ["spare", "card", "reader"]);
  await press("Escape");
  assert.equal(await focused(page), "Search the originals");
  assert.equal(await page.getByRole("searchbox").inputValue(), "spare card reader");
  await press("Tab", "Enter");
  await chosen(page, 6).waitFor();
  await press("Escape");
  assert.match(await focused(page), /^#6/);
});

test("markup stays text in every field of an archive", async () => {
  const db = join(folder, "marked.db");
  const engine = await createEngine({ contextWindow: 3_000, store: fileStore(db) });
  await engine.session(MARKUP, { title: MARKUP, platform: MARKUP, owner: MARKUP }).prepare(markedUp);
  await engine.close();
  const url = inspect([db]);
  const { page, requests, errors } = await visit(browser, url);
  const holds = async (selector, text = MARKUP) => {
    assert.ok((await page.locator(selector).first().textContent()).includes(text), selector);
    assert.equal(await page.locator("#made, img").count(), 0);
  };
  for (const selector of ["title", "h1", ".top .readout", ".part.text", ".call .label", ".call .text", ".result"])
    await holds(selector);
  await holds(".summary", '<b id="made">');
  await page.locator(".node").first().click();
  await holds(".summary", '<b id="made">');
  await page.getByRole("searchbox").fill(MARKUP);
  await holds(".hit", '<b id="made">');
  assert.deepEqual({ requests, errors }, { requests: [url], errors: [] });
});

test("of a long session and a huge message only a part is drawn, and search leads into the rest", async () => {
  const messages = Array.from({ length: 400 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: index === 300 ? `${"ebb flow ".repeat(100_000)}narwhal ${"x".repeat(100_000)}` : `Entry ${index}`,
  }));
  writeFileSync(join(folder, "long.json"), JSON.stringify(messages));
  const { page } = await visit(browser, inspect([join(folder, "long.json")]));
  await page.getByRole("button", { name: "384 later messages" }).click();
  assert.equal(await focused(page), "Message 17");
  await page.getByRole("searchbox").fill("narwhal");
  await page.locator(".hit").click();
  await chosen(page, 301).locator("mark").waitFor();
  assert.ok((await page.locator("main").textContent()).length < 20_000);
  for (const _ of [1, 2]) await page.getByRole("button", { name: "characters more" }).click();
  assert.ok((await chosen(page, 301).textContent()).endsWith(`narwhal ${"x".repeat(100_000)}`));
});

/** Runs in the page: the texts whose contrast with what is behind them is below WCAG's 4.5. */
function faintTexts() {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const behind = (element) => {
    const [red, green, blue, alpha = 1] = channels(getComputedStyle(element).backgroundColor);
    const below = alpha < 1 ? behind(element.parentElement) : [0, 0, 0];
    return [red, green, blue].map((value, at) => value * alpha + below[at] * (1 - alpha));
  };
  const linear = (value) => (value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  return [...document.querySelectorAll("main *")].flatMap((element) => {
    if (![...element.childNodes].some((node) => node instanceof Text && node.data.trim())) return [];
    const ratio = light(channels(getComputedStyle(element).color)) / light(behind(element));
    return Math.max(ratio, 1 / ratio) < 4.5 ? element.textContent : [];
  });
}

test("text is readable in light and dark, and a phone needs no sideways scrolling", async () => {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const { page } = await visit(browser, sample, { colorScheme, viewport: { width: 375, height: 700 } });
    await page.getByRole("searchbox").fill("timetable");
    await page.locator(".hit").first().waitFor();
    assert.deepEqual(await page.evaluate(faintTexts), []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
});
