import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const optionsFor = (source) => ({
  stdin: { contents: source, resolveDir: "." },
  bundle: true,
  minify: true,
  splitting: true,
  format: "esm",
  outdir: ".cache/sizes",
  write: false,
  metafile: true,
});

/** Gzipped kilobytes of a minified browser bundle of some exports, by when a page loads them. */
async function sizesOf(t, source) {
  const { outputFiles, metafile } = await build(optionsFor(source));
  const { outputs } = metafile;
  const chunks = Object.keys(outputs);
  const holding = (input) => chunks.filter((chunk) => Object.keys(outputs[chunk].inputs).some((at) => input.test(at)));
  const reach = (roots, follows) => {
    const reached = new Set(roots);
    for (const chunk of reached) for (const each of outputs[chunk].imports) if (follows(each)) reached.add(each.path);
    return [...reached];
  };
  const size = (some) =>
    some.reduce(
      (sum, chunk) => sum + gzipSync(outputFiles.find(({ path }) => path.endsWith(chunk)).contents).length,
      0,
    ) / 1000;

  const isStatic = ({ kind }) => kind === "import-statement";
  const entry = chunks.filter((chunk) => outputs[chunk].entryPoint === "<stdin>");
  const all = reach(entry, () => true);
  const wasm = holding(/sql-wasm-browser/).filter((chunk) => all.includes(chunk));
  const loader = holding(/embedded\.js$/).filter((chunk) => all.includes(chunk));
  const sizes = {
    upFront: size(reach(entry, isStatic)),
    withSqlJs: size(reach([...entry, ...loader], isStatic)),
    withOptions: size(all) - size(wasm),
    wasm: size(wasm),
  };
  t.diagnostic(
    Object.entries(sizes)
      .map(([name, kB]) => `${name} ${kB.toFixed(1)} kB`)
      .join(", "),
  );
  return sizes;
}

/** Gzipped kilobytes of the same bundle in one file, which also holds all that would be loaded on demand. */
async function sizeInOneFile(t, source) {
  const { outputFiles } = await build({ ...optionsFor(source), splitting: false });
  const kB = gzipSync(outputFiles[0].contents).length / 1000;
  t.diagnostic(`in one file ${kB.toFixed(1)} kB`);
  return kB;
}

for (const subpath of ["tidemark", "tidemark/core", "tidemark/browser"]) {
  test(`brief from ${subpath} is at most 30 kB, with no WebAssembly`, async (t) => {
    const source = `export { brief } from "${subpath}";`;
    const { withOptions, wasm } = await sizesOf(t, source);
    for (const kB of [withOptions, await sizeInOneFile(t, source)]) assert.ok(kB <= 30, `${kB} kB`);
    assert.equal(wasm, 0);
  });
}

test("createEngine, with sql.js's loader, is at most 120 kB beside the WebAssembly", async (t) => {
  const source = 'export { createEngine } from "tidemark";';
  const { withSqlJs, wasm } = await sizesOf(t, source);
  await sizeInOneFile(t, source);
  assert.ok(withSqlJs <= 120, `${withSqlJs} kB`);
  assert.ok(wasm > 0);
});
