import { cpSync, readdirSync } from "node:fs";
import { defineConfig } from "tsup";

// Each file in src/entries is one subpath of the package, or its command.
export default defineConfig({
  entry: readdirSync("src/entries").map((file) => `src/entries/${file}`),
  format: ["esm", "cjs"],
  target: "es2023",
  // One copy of shared code, so that TidemarkError is the same class under every subpath.
  splitting: true,
  dts: !process.env.TIDEMARK_NO_TYPES,
  clean: true,
  // These do not load in plain Node as both ESM and CommonJS, so they are bundled.
  noExternal: [/^fp-ts/, /^io-ts/, /^@noble\/hashes/, "stemmer"],
  // Frameworks are the user's own copies.
  external: ["@modelcontextprotocol/sdk", "ai", "langchain", /^@langchain\//, /^@openai\/agents/],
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
});
