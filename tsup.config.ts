import { cpSync, readdirSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig, type Options } from "tsup";
import { writeLicenses } from "./src/build/write-licenses.js";

const licensesIn = (outDir: string) => writeLicenses(`${outDir}/THIRD-PARTY-LICENSES.txt`);

// Each file in src/entries is one subpath of the package, or its command.
const entries = Object.fromEntries(
  readdirSync("src/entries").map((file) => [basename(file, ".ts"), `src/entries/${file}`]),
);

const subpaths: Options = {
  // `brief` is no subpath. As an entry it gets chunks that hold nothing else, which keeps a page that only uses it small.
  entry: { ...entries, brief: "src/brief.ts" },
  format: ["esm", "cjs"],
  target: "es2023",
  // One copy of shared code, so that TidemarkError is the same class under every subpath.
  splitting: true,
  dts: !process.env.SKIP_TYPES && { entry: entries },
  clean: ["!sql-js/**", "!standalone/**"],
  // Frameworks are the user's own copies.
  external: ["#sql-js", "@modelcontextprotocol/sdk", "ai", "langchain", /^@langchain\//, /^@openai\/agents/],
  // These do not load in plain Node as both ESM and CommonJS, so they are bundled.
  noExternal: [/^fp-ts/, /^io-ts/, "stemmer"],
  esbuildPlugins: [licensesIn("dist")],
  plugins: [
    {
      // esbuild has each entry import every chunk that any of its exports needs. No chunk has side effects, and
      // with these lines a page that only uses `brief` would load the engine too.
      name: "drop-bare-imports",
      renderChunk: (code) => ({ code: code.replace(/^import "\.\/chunk-\w+\.js";\n/gm, "") }),
    },
  ],
  removeNodeProtocol: false,
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
  // `tidemark hermes install` finds the Python plugin beside the command.
  async onSuccess() {
    cpSync("adapters/hosts/hermes/plugin", "dist/hermes-plugin", {
      recursive: true,
      filter: (path) => !path.endsWith("__pycache__"),
    });
  },
};

const embedded = "./adapters/storage/sql-js/embedded.ts";

/** A build that imports no package. It has sql.js's loader and WebAssembly, which must be of one version. */
const selfContained = (outDir: string, entry: string, wasm: "binary" | "copy"): Options => ({
  entry: [entry],
  outDir,
  format: "esm",
  platform: "browser",
  target: "es2023",
  clean: true,
  minify: true,
  noExternal: [/./],
  esbuildPlugins: [licensesIn(outDir)],
  loader: { ".wasm": wasm },
  // In a worker, sql.js would look for its file beside `self.location`, which workerd lacks.
  define: { "globalThis.WorkerGlobalScope": "undefined" },
  esbuildOptions(options) {
    options.alias = { "#sql-js": embedded };
  },
});

export default defineConfig([
  subpaths,
  // The targets of "#sql-js" in package.json.
  selfContained("dist/sql-js/embedded", embedded, "binary"),
  selfContained("dist/sql-js/workerd", "adapters/storage/sql-js/workerd.ts", "copy"),
  // For a page with no bundler.
  selfContained("dist/standalone", "src/entries/browser.ts", "binary"),
]);
