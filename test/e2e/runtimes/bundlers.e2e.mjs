import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { serve, startChromium } from "./support/chromium.mjs";
import { assertSameBytes } from "./support/expected.mjs";
import { newFolder } from "./support/scratch.mjs";

const browser = await startChromium();
after(() => browser.kill());

async function viteDev(t, root) {
  const server = await vite.createServer({
    root,
    logLevel: "warn",
    optimizeDeps: { force: true },
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  return (await server.listen()).resolvedUrls.local[0];
}

/** A set-up that has `bundle` write into a folder, and serves only that. */
const built = (bundle) => async (t) => {
  const folder = newFolder();
  cpSync("app/index.html", join(folder, "index.html"));
  await bundle(folder);
  return serve(t, folder);
};

// None has a plugin, an alias or a rule for WebAssembly.
const SET_UPS = {
  "Vite's dev server": (t) => viteDev(t, "app"),
  "vite build": built((outDir) => vite.build({ root: "app", logLevel: "error", build: { outDir } })),
  esbuild: built((outdir) =>
    esbuild.build({ entryPoints: ["app/page.js", "app/worker.js"], bundle: true, format: "esm", outdir }),
  ),
  webpack: built(async (path) => {
    const config = { mode: "production", optimization: { minimize: false }, performance: false };
    const stats = await promisify(webpack)({ ...config, entry: { page: resolve("app/page.js") }, output: { path } });
    assert.equal(stats.toString("errors-warnings").replace(/^webpack.* successfully/, ""), "");
  }),
};

for (const [name, setUp] of Object.entries(SET_UPS)) {
  test(`under ${name}, a page and a worker say what Node says`, async (t) => {
    const page = await browser.open(await setUp(t));
    for (const result of await page.evaluate(() => Promise.all([inPage(), inWorker()]))) {
      assertSameBytes(result.memory ?? result);
      assertSameBytes(result.indexedDb);
      assert.equal(result.hasOneErrorClass, true);
    }
    await page.close();
  });
}

test("a plain module script says what Node says", async (t) => {
  const page = await browser.open(`${await serve(t, ".")}/app/plain.html`);
  const results = await page.evaluate(async () => {
    const { converse } = await import("/app/conversation.js");
    return [await converse(tidemark), await converse(tidemark, tidemark.indexedDbStore("plain"))];
  });
  for (const result of results) assertSameBytes(result);
});

test("a content security policy need only allow WebAssembly, and the error says so", async (t) => {
  const outcome = async (sources) => {
    const origin = await serve(t, ".", { "Content-Security-Policy": `script-src 'self' 'unsafe-inline' ${sources}` });
    const page = await browser.open(`${origin}/app/plain.html`);
    return page.evaluate(() =>
      tidemark.createEngine().then(
        () => "opened",
        (error) => `${error.code}: ${error.message}`,
      ),
    );
  };
  assert.equal(await outcome("'wasm-unsafe-eval'"), "opened");
  assert.match(await outcome(""), /^STORE_FAILED: .*WebAssembly.*Content Security/is);
});

test("the browser example finds a note after a reload", async (t) => {
  const page = await browser.open(await viteDev(t, ".cache/examples/browser"));
  await page.getByLabel("Message").fill("The locker code is <b>7391</b>.");
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByText("1 stored").waitFor();
  await page.reload();
  await page.getByText("1 stored").waitFor();
  await page.getByLabel("Search").fill("locker");
  assert.equal(await page.getByRole("listitem").textContent(), "#1 The locker code is <b>7391</b>.");
});
