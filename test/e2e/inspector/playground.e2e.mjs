import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, afterEach, test } from "node:test";
import { closePages, inRoot, launch, MARKUP, markedUp, visit } from "./support.mjs";

const server = spawn(process.execPath, ["--import", "tsx", "src/inspector/build/serve-playground.ts"], {
  cwd: inRoot(""),
  env: { ...process.env, PORT: "0" },
  stdio: ["ignore", "pipe", "inherit"],
});
after(() => server.kill());
const [url] = /http\S+/.exec(await once(server.stdout, "data"));
const browser = await launch();
afterEach(() => closePages(browser));
after(() => browser.close());

const settled = (page) => page.locator("main[aria-busy=false]").waitFor();
const figure = async (page, name) => Number(await page.locator(`dt:text-is("${name}") + dd`).textContent());
const field = (page, name) => page.getByRole("spinbutton", { name });

async function open() {
  const opened = await visit(browser, url);
  await settled(opened.page);
  return opened;
}

const drop = (page, name, text) =>
  page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, text],
  );

test("window and budget change the replay, and the reader keeps their place", async () => {
  const { page, errors } = await open();
  assert.equal(await field(page, "Window").inputValue(), "2000");
  assert.ok((await figure(page, "Compactions")) >= 3);
  await page.getByRole("searchbox").fill("locker code");
  await page.locator(".hit").first().waitFor();

  await page.getByRole("slider", { name: "Window" }).press("End");
  await settled(page);
  assert.equal(await figure(page, "Compactions"), 0);

  const summaryTokens = async (name, value) => {
    await field(page, name).fill(value);
    await settled(page);
    return Number(/summary of (\d+)/.exec(await page.locator("[aria-label=Summary] .readout").textContent())[1]);
  };
  assert.ok((await summaryTokens("Window", "4000")) > 300);
  assert.ok((await summaryTokens("Budget", "150")) <= 150);
  assert.ok(await page.locator(".hit").first().isVisible());
  assert.deepEqual(errors, []);
});

test("a dropped transcript stays text, and causes no request", async () => {
  const { page, requests, errors } = await open();
  const second = { messages: [{ role: "user", content: "Another one." }] };
  await drop(page, MARKUP, `${JSON.stringify({ messages: markedUp })}\n${JSON.stringify(second)}`);
  await settled(page);
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.equal(await figure(page, "Messages"), markedUp.length);
  assert.equal(await page.locator("#made, img").count(), 0);
  await page.getByRole("combobox").selectOption({ index: 1 });
  await settled(page);
  assert.equal(await figure(page, "Messages"), 1);
  assert.deepEqual(
    { requests: requests.filter((each) => !each.startsWith("blob:")), errors },
    { requests: [url], errors: [] },
  );
});

test("the policy stops a request from the page or from its worker", async (context) => {
  const heard = [];
  const listener = createServer((request, response) => response.end(String(heard.push(request.url))));
  context.after(() => listener.close().closeAllConnections());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${listener.address().port}/`;
  const request = (to) =>
    fetch(to, { mode: "no-cors" }).then(
      () => "sent",
      () => "refused",
    );

  const { page } = await open();
  assert.equal(await page.evaluate(request, address), "refused");
  assert.equal(await page.workers()[0].evaluate(request, address), "refused");
  assert.deepEqual(heard, []);
  // Without the policy, the same request arrives.
  const other = await visit(browser, address);
  assert.equal(await other.page.evaluate(request, `${address}control`), "sent");
  assert.ok(heard.includes("/control"));
});

test("a bad file or a window that is too small is explained, and the next try works", async () => {
  const { page } = await open();
  const failure = async () => settled(page).then(() => page.locator(".failure").textContent());
  await field(page, "Window").fill("5");
  await page.keyboard.press("Tab");
  assert.equal(await field(page, "Window").evaluate((input) => input.validity.rangeUnderflow), true);

  const pick = (name, buffer) => page.locator("[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await pick("notes.json", Buffer.from('{"name":"x"}'));
  assert.match(await failure(), /^notes\.json: It holds no messages/);
  await pick("wide.json", Buffer.from("\ufeff[]", "utf16le"));
  assert.match(await failure(), /not UTF-8/);

  const messages = [{ role: "system", content: "Mind the tide. ".repeat(1_000) }, markedUp[1]];
  await pick("bom.json", Buffer.from(`\ufeff${JSON.stringify(messages)}\r\n`));
  await settled(page);
  assert.equal(await figure(page, "Messages"), 2);
  assert.equal(await page.locator(".failure, .stale").count(), 0);
  await field(page, "Window").fill("1000");
  assert.match(await failure(), /Use a larger window/);
});

test("the page answers during a long replay, and takes another file", async () => {
  const { page } = await open();
  const entries = Array.from({ length: 6_000 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Entry ${index}. ${"Slack water at the north quay. ".repeat(10)}`,
  }));
  await drop(page, "long.json", JSON.stringify(entries));
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await page.locator(".flags button").first().click();
  assert.match(await page.locator("[aria-label=Summary] h2").textContent(), /^Compaction 1 of/);
  assert.equal(await page.locator("h1").textContent(), "conversation.json");
  await drop(page, "short.json", JSON.stringify(entries.slice(0, 4)));
  await settled(page);
  assert.equal(await figure(page, "Messages"), 4);
});
